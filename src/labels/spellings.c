#include "labels/spellings.h"

#include "base/text.h"

static const char *const spellings[RUN_OSL + 1] = {
    [RUN_MODEL] = "model model_name model_id model_path hf_model",
    [RUN_HARDWARE] = "hardware gpu gpu_name gpu_type gpu_model",
    [RUN_GPUS] = "gpus ngpus num_gpus gpu_count",
    [RUN_FRAMEWORK] = "framework engine engine_name inference_engine serving_engine",
    [RUN_FRAMEWORK_VERSION] = "framework_version engine_version vllm_version sglang_version",
    [RUN_COMMIT_ID] = "commit commit_id commit_hash git_commit git_sha",
    [RUN_PRECISION] = "precision quantization quantisation quant",
    [RUN_TP] = "tp tp_size tensor_parallel tensor_parallel_size tensor_parallelism",
    [RUN_PP] = "pp pp_size pipeline_parallel pipeline_parallel_size",
    [RUN_DP] = "dp dp_size data_parallel data_parallel_size",
    [RUN_EP] = "ep ep_size expert_parallel_size",
    [RUN_DATASET] = "dataset dataset_name",
    [RUN_SEED] = "seed",
    [RUN_ISL] = "isl input_len input_length inputlen ilen in_len random_input_len",
    [RUN_OSL] = "osl output_len output_length outputlen olen out_len random_output_len",
};

const char *label_spellings(enum column column) {
    return column <= RUN_OSL && spellings[column] ? spellings[column] : "";
}

enum column label_spelt(const char *key) {
    for (enum column column = 0; column <= RUN_OSL; column++) {
        if (spellings[column] && text_in(key, spellings[column])) {
            return column;
        }
    }
    return COLUMN_COUNT;
}
