# Sourced by .ci/run. Installs Chromium for the workbench's tests, and Node and curl for the examples'.

chromium_wanted=()
for chromium_pair in chromium:chromium node:nodejs curl:curl; do
    command -v "${chromium_pair%:*}" >/dev/null || chromium_wanted+=("${chromium_pair#*:}")
done
if [ ${#chromium_wanted[@]} -gt 0 ]; then
    chromium_as_root=()
    [ "$(id -u)" = 0 ] || chromium_as_root=(sudo -n)
    "${chromium_as_root[@]}" apt-get update -qq
    "${chromium_as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${chromium_wanted[@]}" fonts-liberation >/dev/null
fi
CONFIDENCE_TEST_CHROMIUM=$(command -v chromium)
export CONFIDENCE_TEST_CHROMIUM
