"""Writes fixtures/results/, the synthetic example tree: python3 tests/make_examples.py FOLDER"""

import json
import random
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent / "cli"))

import synthetic  # noqa: E402

rng = random.Random(7)
TOKENS = 12

# A token's time is `base` + `slope` x concurrency, in seconds; a chunk holds `chunk` tokens.
SETUPS = {("l4", "default"): (0.045, 0.0011, 1), ("l4", "eagle3"): (0.022, 0.0021, 2),
          ("h100", "default"): (0.009, 0.00022, 1)}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((content if isinstance(content, str) else json.dumps(content) + "\n").encode())


def traffic(load, base, slope, chunk=1, count=32):
    """Requests, and a duration in which that many at once would have been served."""
    drift = rng.uniform(0.97, 1.03)
    requests = []
    for _ in range(count):
        pace = (base + slope * load) * drift * rng.uniform(0.85, 1.15)
        chunks = (TOKENS - 1) // chunk
        gaps = [round(pace * (TOKENS - 1) / chunks * rng.uniform(0.9, 1.1), 4) for _ in range(chunks)]
        requests.append((round(base * (2 + 0.25 * load) * drift * rng.uniform(0.6, 1.5), 4), gaps, TOKENS, ""))
    return requests, round(sum(r[0] + sum(r[1]) for r in requests) / load, 3)


def write_sweeps(root):
    for (profile, config), (base, slope, chunk) in SETUPS.items():
        folder = root / "runs" / profile / "load" / config
        write(root / f"out-{profile}/environment.json", {"gpu": f"NVIDIA {profile.upper()}", "cuda": "13.0"})
        write(folder / "server.log", "[2026-03-01 11:59:00] max_total_num_tokens=48000, chunked_prefill_size=2048\n")
        for load in (1, 4, 16, 32, 64):
            for seed in (1, 2, 3):
                requests, duration = traffic(load, base, slope, chunk, max(32, load))
                write(folder / f"c{load}-s{seed}.jsonl",
                      synthetic.sglang(requests, duration, input_tokens=512, max_concurrency=load,
                                       accept_length=2.1 if chunk > 1 else None))
                hot = profile == "l4" and config == "default" and load == 64 and seed == 3
                watts = (38 + load / 2) * (1 if profile == "l4" else 8)
                samples = [(86, watts, rng.randrange(900, 1500, 15), 0x20) if hot and second > 3 else
                           (58 + load // 4 + second, watts + rng.uniform(-2, 2), 1980, 0) for second in range(12)]
                samples += samples[-1:] * (int(duration) - 11)
                write(folder / f"c{load}-s{seed}.gpu.csv", synthetic.gpu_sidecar(*samples))


def write_other_formats(root):
    for rate in (2, 8):
        write(root / f"vllm/a100-tp2-{rate}.0qps-20260301-120000.json",
              synthetic.vllm(*traffic(rate, 0.015, 0.0004), request_rate=float(rate), max_concurrency=None))
    for load in (2, 8):
        requests, duration = traffic(load, 0.012, 0.0003, count=10)
        write(root / f"aiperf/h200/c{load}/profile_export_aiperf.json", synthetic.aiperf(requests, load, duration))
        write(root / f"aiperf/h200/c{load}/profile_export.jsonl", synthetic.aiperf_requests(requests))
    write(root / "aiperf/h200/deployment_config.json",
          {"kind": "dynamo_vllm", "mode": "aggregated", "tensor_parallelism": 2, "data_parallelism": 1})
    job = root / "srt-slurm/4200"
    write(job / "config.yaml", synthetic.RECIPE.replace("isl: 1024, osl: 1024", f"isl: 100, osl: {TOKENS}"))
    for load in (64, 256):
        write(job / f"logs/sa-bench_isl_100_osl_{TOKENS}/results_concurrency_{load}_gpus_20_ctx_4_gen_16.json",
              synthetic.vllm(*traffic(load, 0.006, 0.00004), max_concurrency=load))
    write(root / "inferencex/agg_example.json",
          [synthetic.agg_row(synthetic.vllm(*traffic(load, 0.007, 0.0001), max_concurrency=load)) for load in (8, 32)])
    write(root / "transformers/example/example_benchmark_20260301_120000.json", {
        "model_name": "example",
        "benchmark_scenarios": [synthetic.transformers_scenario("eager", [4.1, 4.2, 4.4], [0.07, 0.08, 0.08]),
                                synthetic.transformers_scenario("sdpa", [3.5, 3.6, 3.6], [0.06, 0.06, 0.07])]})
    write(root / "transcribe/l4/speech_batch_cuda.json",
          [*(synthetic.batch_row(n, 60.0 + 22 * n) for n in (1, 2, 4, 8)), synthetic.batch_row(32, 0, "out of memory")])
    write(root / "llama.cpp/example-8b.jsonl",
          synthetic.lines(synthetic.llama_bench(512, 0, 0.05), synthetic.llama_bench(0, 128, 0.9)))
    write(root / "guidellm/benchmarks.json", synthetic.guidellm({"type_": "constant", "rate": 2.0}))
    for name, content in zip(("summary", "individual_responses"), synthetic.llmperf()):
        write(root / f"llmperf/example_50_20_{name}.json", content)
    write(root / "offline/a100/vllm-throughput.json", {"elapsed_time": 20.0, "num_requests": 100,
          "total_num_tokens": 64000, "requests_per_second": 5.0, "tokens_per_second": 3200.0})
    write(root / "offline/a100/sglang-one-batch.jsonl", synthetic.lines(*(
        {"run_name": "default", "batch_size": n, "input_len": 512, "output_len": 17, "prefill_latency": n / 32,
         "total_latency": n / 32 + 0.25, "overall_throughput": n * 529 / (n / 32 + 0.25)} for n in (1, 8))))


def write_rarer_layouts(root):
    write(root / "aiperf/h200/c8/gpu_telemetry_export.jsonl", synthetic.lines(*(
        {"timestamp_ns": (1772366400 + second) * 10**9, "gpu_index": gpu, "gpu_model_name": "NVIDIA H200",
         "telemetry_data": {"gpu_power_usage": 310.0 + second, "gpu_utilization": 92.0}}
        for second in range(3) for gpu in range(2))))
    requests, duration = traffic(4, 0.03, 0.001, count=10)
    write(root / "aiperf/a40/csv-only/c4/profile_export_aiperf.csv", synthetic.aiperf_csv(requests, duration))
    write(root / "aiperf/a40/all-failed/c4/profile_export.jsonl",
          synthetic.aiperf_requests([(0.0, [], 0, "Service Unavailable")] * 3))
    write(root / "genai-perf/a40/profile_export_genai_perf.json", {
        **synthetic.aiperf_metrics(*traffic(2, 0.03, 0.001, count=10)),
        "input_config": {"model": ["example/model-8b"], "concurrency": 2, "streaming": True}})
    write(root / "genai-perf/a40/analyze_export_genai_perf.csv",
          "Config Name,Concurrency,p99 Time To First Token (ms),p99 Inter Token Latency (ms),p99 Request Latency (ms),"
          "Avg. Output Token Throughput (tokens/sec)\nexample_run_config_0,8,190,42,650,180\n")
    write(root / "srt-slurm/4100/logs/benchmark-rollup.csv",
          synthetic.ROLLUP_HEADER + "gb300-disagg,24,8,64,48000,5200,95.5,7.25,7.5,2000\n")
    write(root / "transformers/example/example_benchmark_20260302_120000.json", synthetic.transformers_hashed(
        {"e2e_latency": [0.14, 0.16], "time_to_first_token": [0.06, 0.08], "inter_token_latency": [0.04, 0.04]},
        model_id="example/model-8b"))
    write(root / "mlperf/a40/mlperf_log_summary.txt", synthetic.mlperf())
    write(root / "llama.cpp/batched.jsonl", synthetic.lines(
        {"pp": 100, "tg": 50, "pl": 4, "t_pp": 1.0, "t_tg": 4.0, "t": 5.0, "speed_tg": 50.0, "speed": 120.0}))


def write_summaries(root):
    """Two engines on one GPU, with no request data."""
    for engine, slope in (("vllm", 0.0005), ("sglang", 0.00042)):
        for load in (8, 32, 64, 128):
            write(root / f"summaries/{engine}-l40s/c{load}.json",
                  synthetic.vllm(*traffic(load, 0.02, slope, count=400), input_tokens=1024, max_concurrency=load,
                                 framework=engine, gpus="1", input_len="1024", output_len=str(TOKENS)))


def write_nights(root):
    """The commit of the tenth night is slower, and the fifth night alone is bad."""
    for night in range(1, 17):
        slower = 1.12 if night >= 10 else 1.2 if night == 5 else 1
        write(root / f"nightly/202603{night:02}-020000.json",
              synthetic.vllm(*traffic(16, 0.01 * slower, 0.0002 * slower, count=400), input_tokens=256,
                             max_concurrency=16, date=f"202603{night:02}-020000", gpu="B200", gpus="1",
                             commit=f"{rng.getrandbits(28):07x}"))


def write_server_metrics(root):
    write(root / "aiperf/h200/c8/server_metrics_export.jsonl", synthetic.server_metrics(
        (1772366400 + tenth / 10, {"vllm:num_requests_running": 8, "vllm:kv_cache_usage_perc": 0.2 + tenth / 100})
        for tenth in range(4)))


if __name__ == "__main__":
    write_sweeps(Path(sys.argv[1]))
    write_other_formats(Path(sys.argv[1]))
    write_rarer_layouts(Path(sys.argv[1]))
    write_summaries(Path(sys.argv[1]))
    write_nights(Path(sys.argv[1]))
    write_server_metrics(Path(sys.argv[1]))
