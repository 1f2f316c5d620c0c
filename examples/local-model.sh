#!/usr/bin/env bash
# Sets up Ollama with a SmolLM2 model, all inside one folder, and starts it on a free loopback port.
#
#     settings=$(examples/local-model.sh FOLDER [135M|360M|1.7B]) && eval "$settings"
#     ...
#     kill "$OLLAMA_PID"
#
# It prints the variables that `confidence` and the tests look for. What FOLDER already holds is used again.
# It needs python3, and either ollama or micromamba.
set -euo pipefail
exec 3>&1 1>&2  # only the variables go to standard output

mkdir -p "${1:?usage: local-model.sh FOLDER [135M|360M|1.7B]}"
folder=$(cd "$1" && pwd)
size=${2:-135M}
model=smollm2-$(echo "$size" | tr '[:upper:]' '[:lower:]')

ollama=$(command -v ollama || echo "$folder/program/bin/ollama")
if [ ! -x "$ollama" ]; then
    command -v micromamba >/dev/null || { echo "Install ollama or micromamba first."; exit 1; }
    micromamba create --yes --quiet --prefix "$folder/program" --channel conda-forge 'ollama=0.24.0=cpu*'
fi

port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
# HOME, because Ollama writes a key there.
settings=(HOME="$folder" OLLAMA_HOST="127.0.0.1:$port" OLLAMA_MODELS="$folder/models" OLLAMA_NO_CLOUD=1)
env "${settings[@]}" "$ollama" serve >"$folder/server.log" 2>&1 3>&- </dev/null &
server=$!
trap 'kill "$server" 2>/dev/null; echo "The set-up failed. The server said:"; tail "$folder/server.log"' EXIT
for _ in $(seq 120); do
    env "${settings[@]}" "$ollama" list >/dev/null 2>&1 && break
    kill -0 "$server"
    sleep 0.5
done

if ! env "${settings[@]}" "$ollama" show "$model" >/dev/null 2>&1; then
    python3 -m venv "$folder/hub"
    "$folder/hub/bin/pip" install --quiet huggingface_hub
    "$folder/hub/bin/python" - "$size" "$folder/$model" <<'PYTHON'
import sys
from huggingface_hub import snapshot_download

snapshot_download(
    f"HuggingFaceTB/SmolLM2-{sys.argv[1]}-Instruct",
    local_dir=sys.argv[2],
    allow_patterns=["*config.json", "tokenizer.json", "special_tokens_map.json", "model.safetensors"],
)
PYTHON
    # One thread is the quickest where cores are shared; set THREADS on a machine of your own.
    cat >"$folder/Modelfile" <<MODELFILE
FROM "$folder/$model"
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread ${THREADS:-1}
MODELFILE
    env "${settings[@]}" "$ollama" create "$model" --file "$folder/Modelfile" >"$folder/create.log" 2>&1 ||
        { tail "$folder/create.log"; exit 1; }
fi

trap - EXIT
echo "export OLLAMA_HOST=127.0.0.1:$port CONFIDENCE_MODEL=$model OLLAMA_PID=$server" >&3
echo "export CONFIDENCE_TEST_OLLAMA=http://127.0.0.1:$port CONFIDENCE_TEST_MODEL=$model" >&3
