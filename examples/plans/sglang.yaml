# SGLang on one GPU and on two, measured by the built-in client and by SGLang's own.
#   benchdb collect run sglang.yaml
profile: l4
out: results
seeds: [1, 2, 3]
cool_to_c: 65

configs:
  tp1:
    env: {CUDA_VISIBLE_DEVICES: "0"}
    server: [python3, -m, sglang.launch_server, --model-path, Qwen/Qwen3-4B, --port, "{port}",
             --enable-cache-report]
  tp2:
    env: {CUDA_VISIBLE_DEVICES: "0,1"}
    server: [python3, -m, sglang.launch_server, --model-path, Qwen/Qwen3-4B, --port, "{port}",
             --enable-cache-report, --tp-size, 2]

sweeps:
  load:
    concurrency: [1, 8, 64]
    http: {endpoint: completions, isl: 512, osl: 128}
  rate:
    rate: [0.5, 2]
    # This client sends the same prompts for the same seed, hence --flush-cache.
    client: [python3, -m, sglang.benchmark.serving, --backend, sglang, --host, 127.0.0.1, --port, "{port}",
             --dataset-name, random, --random-input-len, 512, --random-output-len, 128,
             --random-range-ratio, 1, --num-prompts, 300, --request-rate, "{x}", --seed, "{seed}",
             --flush-cache, --output-file, "{out}", --output-details]
