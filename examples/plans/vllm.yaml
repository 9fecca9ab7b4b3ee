# vLLM with and without an FP8 KV cache, under a closed loop and under Poisson arrivals.
#   benchdb collect run vllm.yaml            on this machine
#   benchdb collect run vllm.yaml --slurm    on a cluster
profile: h100
out: results
seeds: [1, 2, 3]
cool_to_c: 65

configs:
  default:
    server: [vllm, serve, Qwen/Qwen3-8B, --host, 127.0.0.1, --port, "{port}", --max-model-len, 4096,
             --enable-prompt-tokens-details]
  fp8-cache:
    server: [vllm, serve, Qwen/Qwen3-8B, --host, 127.0.0.1, --port, "{port}", --max-model-len, 4096,
             --enable-prompt-tokens-details, --kv-cache-dtype, fp8]

sweeps:
  load:
    concurrency: [1, 8, 32, 128]
    http: {endpoint: completions, isl: 1024, osl: 256}
  rate:
    rate: [2, 8, 16]
    configs: [default]
    http: {isl: 1024, osl: 256, stddev: 128, request_count: 300}

slurm:
  shards: 3
  options: ["--gres=gpu:1", "--cpus-per-task=8", "--time=2:00:00"]
