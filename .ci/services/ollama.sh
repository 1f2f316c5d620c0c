# A real Ollama with the smallest SmolLM2, for tests/slow/test_real_model.py. Any failure here ends the run.
ollama_settings=$("$root/examples/local-model.sh" "$scratch/ollama" 135M)
eval "$ollama_settings"
stop+=("kill $OLLAMA_PID")
unset OLLAMA_HOST CONFIDENCE_MODEL  # every other test expects no model to be configured
