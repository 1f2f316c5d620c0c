# The meaning reader's default model, for tests/slow/test_real_embeddings.py. Any failure here ends the run.
"$root/.venv/bin/python" -c 'import confidence; confidence.Facilitator(reader="meaning")'
