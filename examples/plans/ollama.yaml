# How many users should Ollama serve at once? Pull a model, put its name below, and then:
#   benchdb collect run ollama.yaml
profile: workstation

configs:
  # Ollama takes its address only from a variable.
  parallel-1:
    server: [ollama, serve]
    env: {OLLAMA_HOST: "127.0.0.1:{port}", OLLAMA_NUM_PARALLEL: 1}
  parallel-4:
    server: [ollama, serve]
    env: {OLLAMA_HOST: "127.0.0.1:{port}", OLLAMA_NUM_PARALLEL: 4}

sweeps:
  load:
    concurrency: [1, 2, 4]
    http: {model: "llama3.2:1b", isl: 512, osl: 128}
