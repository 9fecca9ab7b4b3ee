"""Made-up results with the keys and units that the real tools write. No number here was measured.

A request is (ttft, gaps, output tokens, error), with times in seconds. Summaries are worked out here with
Python's statistics module, so they are a check on benchdb's own arithmetic.
"""

import json
import statistics


def quantile(values, q):
    if len(values) < 2:
        return values[0] if values else 0.0
    return [min(values), *statistics.quantiles(values, n=100, method="inclusive"), max(values)][round(q * 100)]


def describe(values):
    values = list(values) or [0.0]
    return {"mean": statistics.fmean(values), "median": statistics.median(values), "std": statistics.pstdev(values),
            "p99": quantile(values, 0.99)}


def alike(count=10, ttft=0.1, gap=0.02, tokens=6):
    return [(ttft, [gap] * (tokens - 1), tokens, "")] * count


def serving(requests, duration, e2e_name, input_tokens, details):
    done = [r for r in requests if not r[3]]
    output = sum(r[2] for r in done)
    record = {"duration": duration, "completed": len(done), "total_input_tokens": input_tokens * len(done),
              "total_output_tokens": output, "request_throughput": len(done) / duration,
              "output_throughput": output / duration}
    latencies = {"ttft": [r[0] for r in done], "tpot": [sum(r[1]) / (r[2] - 1) for r in done if r[2] > 1],
                 "itl": [gap for r in done for gap in r[1]], e2e_name: [r[0] + sum(r[1]) for r in done]}
    for name, values in latencies.items():
        record.update({f"{stat}_{name}_ms": value * 1000 for stat, value in describe(values).items()})
    if details:
        ttfts, itls, lengths, errors = map(list, zip(*requests))
        record.update(input_lens=[input_tokens] * len(requests), output_lens=lengths, ttfts=ttfts, itls=itls,
                      generated_texts=["some reply"] * len(requests), errors=errors)
    return record


def sglang(requests=None, duration=2.0, details=True, input_tokens=100, **keys):
    requests = requests or alike()
    record = serving(requests, duration, "e2e_latency", input_tokens, details)
    return {"backend": "sglang", "dataset_name": "random", "request_rate": float("inf"), "max_concurrency": 1,
            "random_input_len": input_tokens, "random_output_len": max(r[2] for r in requests),
            "random_range_ratio": 0.0, "server_info": {"model_path": "example/model-8b", "tp_size": 1},
            **record, "total_output_tokens_retokenized": record["total_output_tokens"], "accept_length": None, **keys}


def vllm(requests=None, duration=2.0, details=False, input_tokens=100, **keys):
    requests = requests or alike()
    record = serving(requests, duration, "e2el", input_tokens, details)
    total = (record["total_input_tokens"] + record["total_output_tokens"]) / duration
    return {"date": "20260301-120000", "backend": "openai", "model_id": "example/model-8b",
            "num_prompts": len(requests), "request_rate": "inf", "burstiness": 1.0, "max_concurrency": 1, **record,
            "total_token_throughput": total, **keys}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def gpu_sidecar(*samples, start=0):
    """The six columns without a header, from (°C, W, MHz, reasons), one a second from 12:00:00 + start."""
    return "".join(f"2026/03/01 12:{(start + i) // 60:02}:{(start + i) % 60:02}.000, {c}, {w:.2f}, {mhz}, "
                   f"0x{reasons:016X}, 97\n" for i, (c, w, mhz, reasons) in enumerate(samples))


def server_metrics(scrapes):
    """aiperf's export, from (Unix time, {name: value})."""
    return lines(*({"endpoint_url": "http://localhost:8000/metrics", "timestamp_ns": int(time * 1e9),
                    "metrics": {name: [{"value": value}] for name, value in values.items()}}
                   for time, values in scrapes))


def agg_row(raw, gpus=4, **keys):
    """InferenceX's processed row for an aggregated run."""
    total, output = raw["total_token_throughput"], raw["output_throughput"]
    return {"hw": "b200-trt", "tp": gpus, "ep": 1, "dp_attention": "false", "conc": raw["max_concurrency"],
            "model": raw["model_id"], "framework": "trt", "precision": "fp8", "tput_per_gpu": total / gpus,
            "output_tput_per_gpu": output / gpus, "input_tput_per_gpu": (total - output) / gpus,
            **{key[:-3]: value / 1000 for key, value in raw.items() if key.endswith("_ms")}, **keys}


def aiperf_requests(requests, phase="profiling"):
    """One line for each request. They start 0.1 s apart, at 2026-03-01T12:00:00Z and one nanosecond."""
    def line(index, ttft, gaps, tokens, error):
        record = {"metadata": {"x_request_id": f"{phase}-{index}", "benchmark_phase": phase,
                               "request_start_ns": 1772366400_000000001 + index * 100_000_000}}
        if error:
            return {**record, "metrics": {"error_isl": {"value": 100, "unit": "tokens"}},
                    "error": {"code": 503, "message": error}}
        times = {"time_to_first_token": ttft * 1000, "request_latency": (ttft + sum(gaps)) * 1000,
                 "inter_token_latency": sum(gaps) * 1000 / (tokens - 1),
                 "inter_chunk_latency": [gap * 1000 for gap in gaps]}
        return {**record, "metrics": {**{tag: {"value": value, "unit": "ms"} for tag, value in times.items()},
                                      "input_sequence_length": {"value": 100, "unit": "tokens"},
                                      "output_sequence_length": {"value": tokens, "unit": "tokens"}}}

    return lines(*(line(index, *request) for index, request in enumerate(requests)))


def aiperf_metrics(requests, duration=2.0):
    raw = serving(requests, duration, "e2e", 100, False)
    tags = {"time_to_first_token": "ttft", "inter_token_latency": "tpot", "inter_chunk_latency": "itl",
            "request_latency": "e2e"}
    metrics = {tag: {"unit": "ms", "avg": raw[f"mean_{name}_ms"], "p50": raw[f"median_{name}_ms"],
                     "p99": raw[f"p99_{name}_ms"], "std": raw[f"std_{name}_ms"]} for tag, name in tags.items()}
    scalars = {"request_count": raw["completed"], "error_request_count": len(requests) - raw["completed"],
               "request_throughput": raw["request_throughput"], "output_token_throughput": raw["output_throughput"],
               "total_isl": raw["total_input_tokens"], "total_osl": raw["total_output_tokens"],
               "benchmark_duration": duration * 0.9}
    return {**metrics, **{tag: {"unit": "", "avg": float(value)} for tag, value in scalars.items()}}


def aiperf(requests=None, concurrency=4, duration=2.0, **keys):
    """A summary of schema 1.4."""
    requests = requests or alike()
    config = {"models": {"items": [{"name": "example/model-8b"}]}, "endpoint": {"type": "chat", "streaming": True},
              "datasets": [{"prompts": {"isl": {"mean": 100.0}, "osl": {"mean": max(r[2] for r in requests)}}}],
              "phases": [{"kind": "warmup", "exclude_from_results": True, "concurrency": 99},
                         {"kind": "profiling", "type": "concurrency", "concurrency": concurrency}]}
    return {"schema_version": "1.4", "aiperf_version": "0.12.0", **aiperf_metrics(requests, duration),
            "input_config": config, "was_cancelled": False, "start_time": "2026-03-01T21:00:00.5", **keys}


def aiperf_csv(requests=None, duration=2.0):
    rows = {tag.replace("_", " ").title(): m for tag, m in aiperf_metrics(requests or alike(), duration).items()}
    table = [f"{name} (ms),{m['avg']:.2f},{m['p50']:.2f},{m['p99']:.2f},{m['std']:.2f}"
             for name, m in rows.items() if "p50" in m]
    scalars = [f"{name},{m['avg']:.2f}" for name, m in rows.items() if "p50" not in m]
    return "\r\n".join(["Metric,avg,p50,p99,std", *table, "", "Metric,Value", *scalars, ""])


def transformers_scenario(name, latencies, ttfts, tokens=101):
    def metric(label, values):
        return {"name": label, "unit": "seconds", "measurements": values, **describe(values)}

    return {"scenario_name": name,
            "metadata": {"timestamp": "2026-03-01T12:00:00", "commit_id": "abc1234",
                         "hardware_info": {"gpu_name": "NVIDIA A10G", "cpu_count": 8},
                         "config": {"name": name, "model_id": "example/model-8b", "batch_size": 1,
                                    "num_tokens_to_generate": tokens, "torch_dtype": "float16"}},
            "measurements": {"latency_seconds": metric("latency", latencies),
                             "time_to_first_token_seconds": metric("ttft", ttfts),
                             "tokens_per_second": metric("speed", [tokens / value for value in latencies]),
                             "time_per_output_token_seconds": metric("tpot", [v / tokens for v in latencies])},
            "gpu_metrics": {"gpu_utilization_mean": 80.5}}


def transformers_hashed(measurements, **metadata):
    return {"f" * 64: {"metadata": {"timestamp": "2026-03-01T12:00:00+00:00",
                                    "hardware_info": {"gpu_name": "NVIDIA A10G"}, **metadata},
                       "config": {"name": "sdpa", "batch_size": 2, "sequence_length": 64, "num_tokens_to_generate": 3},
                       "measurements": measurements}}


def batch_row(size, wall_ms, error=None):
    return {"n_batch": size, "wall_mean_ms": wall_ms, "per_utt_ms": wall_ms / size, "audio_s": 10.0, "n_iters": 3,
            "elapsed_s": wall_ms * 3 / 1000, "backend": "cuda", "error": error}


def llama_bench(prompt, generated, seconds, **keys):
    return {"build_commit": "abc1234", "build_number": 7000, "gpu_info": "NVIDIA GeForce RTX 4090",
            "model_filename": "/models/example-8b-q4.gguf", "n_batch": 2048, "n_gpu_layers": 99, "flash_attn": False,
            "n_prompt": prompt, "n_gen": generated, "n_depth": 0, "test_time": "2026-03-01T12:00:00Z",
            "avg_ns": round(seconds * 1e9), "avg_ts": (prompt + generated) / seconds,
            "samples_ns": [round(seconds * 1e9)], **keys}


def guidellm(strategy, version=1, listed=4):
    """Four requests in 2 s, each with a TTFT of 100 ms and 11 tokens 20 ms apart."""
    def metric(value):
        return {"successful": {"mean": value, "median": value, "std_dev": 0.0, "percentiles": {"p99": value}}}

    totals = {"successful": 4, "errored": 0, "incomplete": 1, "total": 5}
    figures = {"requests_per_second": 2, "output_tokens_per_second": 22, "request_latency": 0.3,
               "time_to_first_token_ms": 100, "inter_token_latency_ms": 20, "time_per_output_token_ms": 27.3,
               "prompt_token_count": 50, "output_token_count": 11}
    request = {"prompt": "a private prompt", "prompt_tokens": 50, "output_tokens": 11, "request_latency": 0.3,
               "time_to_first_token_ms": 100, "inter_token_latency_ms": 20}
    benchmark = {"start_time": 1772366400.0, "end_time": 1772366402.0, "requests": {"successful": [request] * listed},
                 "metrics": {name: metric(value) for name, value in figures.items()}}
    data = "prompt_tokens=50,output_tokens=11"
    if version == 1:
        return {"benchmarks": [{**benchmark, "args": {"strategy": strategy}, "request_totals": totals,
                                "worker": {"backend_model": "example/model-8b"}, "request_loader": {"data": data}}]}
    benchmark["metrics"]["request_totals"] = totals
    return {"metadata": {"version": 2}, "args": {"model": "example/model-8b", "data": [data]},
            "benchmarks": [{**benchmark, "config": {"strategy": strategy}}]}


def llmperf():
    """The summary and the responses of two good requests and a refused one."""
    responses = [{"error_code": None, "ttft_s": ttft, "end_to_end_latency_s": ttft + 1, "inter_token_latency_s": 0.1,
                  "number_output_tokens": 21, "number_input_tokens": 50} for ttft in (0.5, 1.5)]
    responses.append({"error_code": 429, "error_msg": "", "ttft_s": 0, "end_to_end_latency_s": 0,
                      "number_output_tokens": 1, "number_input_tokens": 50})
    summary = {"model": "example/model-8b", "mean_input_tokens": 50, "mean_output_tokens": 20,
               "num_concurrent_requests": 2, "results_ttft_s_mean": 1.0, "results_ttft_s_quantiles_p50": 1.0,
               "results_end_to_end_latency_s_mean": 2.0, "results_end_to_end_latency_s_quantiles_p50": 2.0,
               "results_inter_token_latency_s_mean": 0.1, "results_number_errors": 1,
               "results_mean_output_throughput_token_per_s": 10.5, "results_num_completed_requests": 2,
               "results_num_completed_requests_per_min": 30.0, "results_number_output_tokens_min": "21"}
    return summary, responses


RECIPE = """\
model: {path: example, precision: fp8}
resources:
  gpu_type: gb200
  gpus_per_node: 4
  prefill_nodes: 1
  prefill_workers: 1
  decode_nodes: 4
  decode_workers: 2
backend:
  sglang_config:
    prefill: {tp-size: 4}
    decode: {tensor-parallel-size: 8, ep_size: 8, dp-size: 8, moe-dense-tp-size: 1}
benchmark: {isl: 1024, osl: 1024}
"""

ROLLUP_HEADER = ("Config,Total GPU Count,Decode GPU Count,Concurrency,Total Token Throughput,Output Token Throughput,"
                 "Median TTFT,Median TPOT,Median ITL,Total Token Throughput per GPU\n")


def mlperf(scenario="Server", tokens=True):
    """LoadGen's summary, at 4 requests/s of 50 tokens, with a median TTFT of 80 ms and TPOT of 20."""
    rule = "=" * 48
    rates = "Completed samples per second    : 4.00\n" + ("Completed tokens per second: 200.00\n" if tokens else "")
    per_token = ("Mean First Token latency (ns)  : 90000000\n50.00 percentile first token latency (ns) : 80000000\n"
                 "50.00 percentile time to output token (ns) : 20000000\n") if tokens else ""
    return (f"{rule}\nMLPerf Results Summary\n{rule}\nSUT name : synthetic\nScenario : {scenario}\n{rates}"
            f"Result is : VALID\n\nMean latency (ns) : 1070000000\n99.00 percentile latency (ns) : 1500000000\n"
            f"{per_token}\n{rule}\nTest Parameters Used\n{rule}\ntarget_qps : 4.1\nttft_latency (ns): 2000000000\n")
