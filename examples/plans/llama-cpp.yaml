# Does a quantized KV cache cost llama.cpp any speed? Put your model's path in both servers, then:
#   benchdb collect run llama-cpp.yaml
profile: workstation
out: results
seeds: [1, 2, 3]

configs:
  # Each of the 8 slots gets 8192 / 8 tokens, which must hold isl + osl.
  f16-cache:
    server: [llama-server, -m, model.gguf, --port, "{port}", -np, 8, -c, 8192]
  q8-cache:
    server: [llama-server, -m, model.gguf, --port, "{port}", -np, 8, -c, 8192, --cache-type-k, q8_0]

sweeps:
  load:
    concurrency: [1, 2, 4, 8]
    http: {endpoint: completions, isl: 512, osl: 128}
