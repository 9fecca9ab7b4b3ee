"""An import works out what was varied, says so, and lets the owner overrule it."""

import shutil

import synthetic
from harness import Case

HEAD = "gpu,tp,operator,corpus,concurrency,output_tok_s,ttft_p50_ms\n"


class DesignCase(Case):
    made = 0

    def result(self, name, load=8, **keys):
        """A vLLM summary that differs from every other."""
        self.made += 1
        return self.write(name, synthetic.vllm(synthetic.alike(10), duration=2 + self.made / 1000,
                                               **{"max_concurrency": load, **keys}))

    def grid(self, setups=("alpha", "beta")):
        for setup in setups:
            for size, tokens in (("brief", 131), ("essay", 2050), ("tome", 8190)):
                for load in (1, 4, 16):
                    self.result(f"lab/{setup}/{size}-{load}.json", load, input_tokens=tokens)

    def table(self):
        rows = [(gpu, operator, corpus, load) for gpu in ("h100", "l4") for operator in ("day", "night")
                for corpus in ("law", "code") for load in (1, 8)]
        self.write("lab/all.csv", HEAD + "".join(
            f"{gpu},2,{operator},{corpus},{load},{50 * load + 1.37 * i:.2f},{80 + 3.11 * i:.2f}\n"
            for i, (gpu, operator, corpus, load) in enumerate(rows)))

    def names(self):
        return self.column("SELECT DISTINCT setup FROM series ORDER BY 1")


class WhatItSays(DesignCase):
    def test_long_name_keeps_its_signs_of_equality(self):
        for folder in ("=" * 70, "b"):
            self.result(f"lab/{folder}/c8.json")
        self.benchdb("import", "lab")
        self.assertEqual([name[:3] for name in self.names()], ["===", "b"])

    def test_import_ends_with_the_design_also_when_nothing_is_new(self):
        self.grid()
        (self.dir / "lab/beta/tome-16.json").unlink()
        line = "  2 set-ups (alpha, beta) × 3 workloads (131 to 8,190 in) × 3 loads (1 to 16 users); 1 missing\n"
        for _ in range(2):
            said = self.benchdb("import", "lab").stderr
            self.assertIn("17 runs on 6 curves\n" + line, said)
            self.assertNotIn("roles:", said)

    def test_factors_give_each_its_role(self):
        self.grid()
        self.benchdb("import", "lab")
        rows = {row["name"]: (row["role"], row["levels"], row["examples"]) for row in self.csv("report", "factors")}
        self.assertEqual(rows["folder2"], ("setup", "2", "alpha, beta"))
        self.assertEqual(rows["config"], ("workload", "3", "brief, essay, tome"))
        self.assertEqual(rows["concurrency"], ("load", "3", "1, 4, 16"))

    def test_the_line_that_an_unsure_import_prints_settles_it(self):
        cases = {"ids": ({"m_a1b2c3.json": 8, "m_9e8f7a.json": 8}, [2]),
                 "words": ({"m-low.json": 1, "m-mid.json": 8, "m-high.json": 64}, [1, 1, 1])}
        for folder, (files, repeats) in cases.items():
            self.db.unlink(missing_ok=True)
            for name, load in files.items():
                self.result(f"{folder}/{name}", load)
            said = self.benchdb("import", folder).stderr
            self.assertEqual(self.count("series"), len(files))
            self.write(f"{folder}/benchdb.yaml", said[said.index("roles:"):].splitlines()[0])
            self.assertNotIn("roles:", self.benchdb("import", folder).stderr)
            self.assertEqual((self.count("series"), self.column("SELECT n FROM points")), (1, repeats))

    def test_a_setting_whose_values_are_sizes_is_the_workload(self):
        self.write("lab/all.csv", "engine_mode,regime,concurrency,output_tok_s\n" + "".join(
            f"{mode},{regime},8,{100.25 + 7 * len(mode) + len(regime)}\n"
            for mode in ("eager", "compiled") for regime in ("short", "long", "reasoning")))
        self.assertIn("2 set-ups", self.benchdb("import", "lab").stderr)
        self.assertEqual(self.value("SELECT count(DISTINCT workload) FROM series"), 3)

    def test_the_load_in_the_name_of_a_test_parts_no_curve(self):
        for name in ("Scaling (c={})", "Scaling {} users", "Scaling c{}"):
            self.db.unlink(missing_ok=True)
            self.write("lab/all.csv", "case,concurrency,output_tok_s\nChat,4,91.5\n" + "".join(
                f"{name.format(load)},{load},{40.37 * load}\n" for load in (2, 4, 8)))
            self.benchdb("import", "lab")
            self.assertEqual(self.column("SELECT count(*) FROM points GROUP BY series_id ORDER BY 1"), [1, 3], name)
            self.assertEqual(self.value("SELECT count(DISTINCT workload) FROM series"), 2, name)
            self.assertNotIn("(", "".join(self.column("SELECT workload FROM series")), name)

    def test_other_numbers_in_the_name_of_a_test_keep_workloads_apart(self):
        self.write("lab/all.csv", "case,concurrency,output_tok_s\n" + "".join(
            f"Essay {number},{load},{40.37 * load + number}\n" for number in (1, 2, 4) for load in (1, 2, 4)))
        self.benchdb("import", "lab")
        self.assertEqual(self.column("SELECT count(*) FROM points GROUP BY series_id"), [3, 3, 3])
        self.assertEqual(self.value("SELECT count(DISTINCT workload) FROM series"), 3)

    def test_hardware_described_at_length_is_named_and_its_descriptions_stay_apart(self):
        self.write("lab/all.csv", "hardware,concurrency,output_tok_s\n" + "".join(
            f"2x NVIDIA L4 in rack seven with the {kernels} kernels and new fans,{load},{40.37 * load + len(kernels)}\n"
            for kernels in ("stock", "patched") for load in (1, 8)))
        self.benchdb("import", "lab")
        self.assertEqual(self.column("SELECT DISTINCT hardware || ' ' || gpus FROM runs"), ["l4 2"])
        self.assertEqual(self.column("SELECT n FROM points"), [1] * 4)
        self.assertEqual(len(self.names()), 2)
        self.assertNotIn(b"rack seven", self.db.read_bytes())

    def test_a_date_or_a_count_in_a_setting_is_a_repeat_only_in_a_tag(self):
        for key, values, repeats in (("image", ("vllm:20260101", "vllm:20260202"), 1),
                                     ("checkpoint", ("iter_10", "iter_20"), 1),
                                     ("config_hash", ("a1b2c3d4e5f6", "9e8f7a6b5c4d"), 1),
                                     ("tag", ("night-20260101", "night-20260102"), 2)):
            self.db.unlink(missing_ok=True)
            self.write("lab/all.csv", f"{key},concurrency,output_tok_s\n" + "".join(
                f"{value},{load},{40.37 * load + index}\n" for index, value in enumerate(values) for load in (1, 8)))
            self.benchdb("import", "lab")
            self.assertEqual(self.column("SELECT DISTINCT n FROM points"), [repeats], key)

    def test_the_only_setup_of_a_model_is_named_like_those_of_the_others(self):
        for model, gpu in (("a", "h100"), ("a", "l4"), ("b", "l4")):
            self.result(f"lab/{gpu}/{model}/production.json", model_id=model)
        self.benchdb("import", "lab")
        self.assertEqual(self.names(), ["h100", "l4"])


class Models(DesignCase):
    def rivals(self):
        """The set-ups that `best` ranks together, by the model that it names."""
        groups = {}
        for row in self.csv("best"):
            groups.setdefault(row["model"], set()).add(row["setup"])
        return groups

    def serve(self, *models):
        self.setUp()
        for provider, model in zip(("north", "south", "east", "west", "inner", "outer"), models):
            self.result(f"lab/{provider}.json", model_id=model)
        return self.benchdb("import", "lab").stderr

    def test_spellings_of_one_model_are_rivals(self):
        self.serve("acme/Heron-2-70b-chat-hf", "accounts/co/models/heron-v2-70b-chat", "heron2-70b-4096",
                   "meta.heron2-70b-chat-v1", "co/heron-2-70b-chat:02e509c789964a7e", "heron2:70b")
        self.assertEqual({model: len(names) for model, names in self.rivals().items()}, {"acme/Heron-2-70b-chat-hf": 6})

    def test_models_that_may_differ_are_no_rivals(self):
        for models in (("acme/Heron-7B", "other/Heron-7B"), ("acme/Heron-7B", "acme/Heron-7B-Instruct"),
                       ("acme/Heron-7B-Instruct", "/models/Heron-7B"), ("heron-7b", "heron-7b-chat"),
                       ("heron-1.5b", "heron-15b"), ("heron-3-18b", "heron31-8b"), ("heron-7b", "heron-7b-fp8"),
                       ("heron-7b-v0.1", "heron-7b-v0.3"), ("acme/Heron-R1", "heron-r1:latest")):
            self.serve(*models)
            self.assertEqual(len(self.rivals()), 2, models)

    def test_spellings_meet_only_within_a_study(self):
        self.result("one/a.json", model_id="acme/Heron-7B-Instruct")
        self.result("two/b.json", model_id="heron:7b")
        self.benchdb("import", "one", "two")
        self.assertEqual(len(self.rivals()), 2)

    def test_checkpoints_and_served_names_are_rivals_by_the_line_that_the_import_prints(self):
        said = self.serve("/data/Heron-M2-W8A8", "acme/Heron-M2", "m")
        self.assertEqual(len(self.rivals()), 3)
        self.write("lab/benchdb.yaml", said[said.index("roles:"):].splitlines()[0])
        self.assertNotIn("roles:", self.benchdb("import", "lab").stderr)
        self.assertEqual(self.rivals(), {"Heron-M2": {"W8A8 north", "south", "east"}})
        self.assertNotIn("roles:", self.serve("acme/Heron-7B", "acme/Heron-70B", "m"))

    def test_model_as_set_up_pools_nothing_and_names_the_checkpoint(self):
        self.write("lab/benchdb.yaml", "roles: {model: setup}")
        self.write("lab/all.csv", "model,concurrency,output_tok_s\nheron-7b-fp8,8,411.5\nheron-7b-awq,8,388.25\n")
        self.benchdb("import", "lab")
        self.assertEqual((self.rivals(), self.column("SELECT n FROM points")), ({"heron-7b": {"fp8", "awq"}}, [1, 1]))

    def test_names_give_the_model_only_where_they_speak_of_several(self):
        for names, models in ((("llama_3_3_70b_online", "llama_405b_online"), ["llama_3_3_70b", "llama_405b"]),
                              (("qwen3/8b_tp1", "qwen3/32b_tp1"), ["qwen3-32b", "qwen3-8b"]),
                              (("GLM-4.5_a", "GLM-4.6_a"), ["GLM-4.5", "GLM-4.6"]),
                              (("Mistral-7B-Instruct_a", "Qwen3-8B_a"), ["Mistral-7B-Instruct", "Qwen3-8B"]),
                              (("gemma_fast", "mistral_fast"), ["gemma", "mistral"]),
                              (("plain", "qwen_7b_awq"), [None]), (("llama", "ollama"), [None]),
                              (("draft_0.5b", "draft_1.5b"), [None]), (("b200", "b300"), [None])):
            self.setUp()
            for name in names:
                self.result(f"lab/{name}.json", model_id=None)
            self.benchdb("import", "lab")
            self.assertEqual(self.column("SELECT DISTINCT model FROM series ORDER BY 1"), models)
            self.assertEqual(len(self.rivals()), len(models))


class OneName(DesignCase):
    def suite(self, last, last_loads):
        tests = {"chat": 131, "essay": 700, "memo": 2050, "tome": 8190, "sweep": 30000, last: 30000}
        for setup in ("alpha", "beta"):
            for name, tokens in tests.items():
                for load in last_loads if name == last else (1, 4):
                    self.result(f"lab/{setup}/{name}_c{load}.json", load, input_tokens=tokens)
        self.benchdb("import", "lab")

    def test_tests_of_a_suite_that_share_a_workload_are_no_set_ups(self):
        self.suite("stress", (4, 64))
        self.assertEqual(self.names(), ["alpha", "beta"])
        self.assertEqual(self.column("SELECT DISTINCT workload FROM series WHERE input_length = 30000 ORDER BY 1"),
                         ["~30000/6 stress", "~30000/6 sweep"])

    def test_names_in_a_suite_that_look_like_rivals_stay_set_ups(self):
        for last, loads in (("stress", (1, 4)), ("sweep_tuned", (4, 64))):
            with self.subTest(last):
                self.db.unlink(missing_ok=True)
                shutil.rmtree(self.dir / "lab", ignore_errors=True)
                self.suite(last, loads)
                self.assertEqual(self.value("SELECT count(DISTINCT workload) FROM series"), 5)
                self.assertEqual(self.value("SELECT count(DISTINCT setup) FROM series WHERE input_length = 30000"), 4)

    def test_swept_request_counts_are_workloads_but_one_short_trial_is_not(self):
        def run(setup, count, load):
            self.made += 1
            self.write(f"lab/{setup}_n{count}_c{load}.json",
                       synthetic.vllm(synthetic.alike(count), duration=2 + self.made / 1000, max_concurrency=load))

        for setup in ("alpha", "beta"):
            for load in (2, 4):
                run(setup, 20, load)
        run("alpha", 10, 2)
        self.benchdb("import", "lab")
        self.assertEqual(self.value("SELECT count(DISTINCT workload) FROM series"), 1)
        for setup, load in (("alpha", 4), ("beta", 2), ("beta", 4)):
            run(setup, 10, load)
        self.benchdb("import", "lab")
        self.assertEqual([(row["setup"], row["workload"].split()[-1], row["runs"])
                          for row in self.rows("SELECT setup, workload, runs FROM series ORDER BY 1, 2")],
                         [(setup, count, 2) for setup in ("alpha", "beta") for count in ("n10", "n20")])

    def test_id_of_a_row_that_ends_in_its_load_splits_no_curve(self):
        self.write("lab/all.csv", "run_id,concurrency,output_tok_s\n" + "".join(
            f"trial/{name}/c{load},{load},{41.3 * load + len(name)}\n"
            for name in ("plain", "drafted") for load in (1, 4, 8)))
        self.benchdb("import", "lab")
        self.assertEqual(self.column("SELECT runs FROM series"), [3, 3])

    def test_of_many_settings_a_name_has_those_that_it_needs(self):
        keys = [f"use_{letter * length}" for length, letter in enumerate("abcdefgh", 1)]
        rows = [["on" if i == on else "off" for i in range(len(keys))] for on in range(len(keys) + 1)]
        self.write("lab/all.csv", ",".join(keys) + ",concurrency,output_tok_s\n" + "".join(
            ",".join(row) + f",8,{400.5 + 3.7 * i}\n" for i, row in enumerate(rows)))
        self.benchdb("import", "lab")
        self.assertEqual(self.value("SELECT setup FROM results WHERE output_throughput = 400.5"), "use_a=on")
        self.assertEqual(len(self.names()), len(rows))

    def test_name_that_lists_what_is_compared_names_no_set_up(self):
        self.write("lab/A100_H100.csv", "gpu,concurrency,output_tok_s\nA100,8,411.5\nH100,8,788.25\n")
        self.benchdb("import", "lab")
        self.assertEqual(self.names(), ["a100", "h100"])

    def test_number_after_the_hardware_that_counts_its_gpus_says_so(self):
        self.result("lab/4090_1.json", gpu="RTX 4090", gpus="1")
        self.result("lab/4090_2.json", gpu="RTX 4090", gpus="2")
        self.benchdb("import", "lab")
        self.assertEqual(self.names(), ["1gpu", "2gpu"])

    def restate(self, rows):
        """Each row is the table's own label, the name of the file that it restates or None, and a length."""
        self.setUp()
        table = "layout,concurrency,isl,output_throughput,median_ttft_ms\n"
        for i, (layout, name, length) in enumerate(rows):
            speed, ttft = 400.123456789012 + 17 * i, 80.987654321098 + i
            table += f"{layout},8,{length},{speed},{ttft}\n"
            if name:
                self.result(f"lab/raw/{name}_isl{length}.json", model_id=None, output_throughput=speed,
                            median_ttft_ms=ttft, input_tokens=length)
        self.write("lab/all.csv", table)
        self.benchdb("import", "lab")
        self.assertEqual(self.count("current_runs"), len(rows))
        return self.column("SELECT setup FROM results ORDER BY output_throughput")

    def test_rows_take_the_name_of_the_runs_that_their_table_restates(self):
        self.assertEqual(self.restate([("a", "wide", 128), ("b", "deep", 128), ("a", None, 4096), ("b", None, 4096)]),
                         ["wide", "deep", "wide", "deep"])

    def test_rows_keep_their_own_name_if_their_label_stands_for_two_set_ups(self):
        names = self.restate([("a", "wide", 128), ("a", "deep", 128), ("a", None, 4096)])
        self.assertEqual(len(set(names)), 3)

    def test_numbered_folders_are_repeats_by_the_line_that_the_import_prints(self):
        for name in ("01/c1", "01/c8", "02/c1", "02/c8"):
            self.result(f"lab/{name}.json", int(name[-1]))
        said = self.benchdb("import", "lab").stderr
        self.assertEqual(self.count("series"), 2)
        self.write("lab/benchdb.yaml", said[said.index("roles:"):].splitlines()[0])
        self.benchdb("import", "lab")
        self.assertEqual(self.column("SELECT n FROM points"), [2, 2])


class Rules(DesignCase):
    def test_roles_and_names(self):
        self.table()
        self.write("lab/benchdb.yaml",
                   'roles: {operator: repeat, corpus: workload}\nnames: {setup: "{hardware} tp{tp}"}')
        self.benchdb("import", "lab")
        self.assertEqual(self.names(), ["h100 tp2", "l4 tp2"])
        self.assertEqual(self.column("SELECT DISTINCT workload FROM series ORDER BY 1"), ["corpus=code", "corpus=law"])
        self.assertEqual(self.column("SELECT n FROM points"), [2] * 8)
        (self.dir / "lab/benchdb.yaml").unlink()
        self.benchdb("import", "lab")
        self.assertEqual(len(self.names()), 8)

    def test_a_word_that_was_taken_for_the_workload_or_a_repeat_may_be_set_up(self):
        self.grid(["alpha"])
        for day in (1, 2):
            self.result(f"days/2026030{day}/c8.json")
        self.write("benchdb.yaml", "roles: {config: setup, date: setup}")
        self.benchdb("import", "lab", "days")
        self.assertEqual(self.names(), ["brief", "days date=20260301", "days date=20260302", "essay", "tome"])

    def test_a_role_for_no_factor_is_named(self):
        self.table()
        self.write("lab/benchdb.yaml", "roles: {opertor: repeat, corpus: workload}")
        self.assertIn('"opertor", which no run here has', self.benchdb("import", "lab").stderr)

    def test_a_mistake_is_named_with_its_line_and_nothing_is_written(self):
        self.table()
        for rule, words in (("roles: {operator: sometimes}", "sometimes"), ("roles: [operator]", "a map"),
                            ("roles: {tp: load}", "can't have the role"), ('names: {setup: "{tp"}', "each {"),
                            ('names: {curve: "x"}', "one template"), ('names: {setup: "{colour}"}', "{colour}"),
                            ("exclude: [[a]]", "globs"),
                            ('names: {setup: "{hardware}"}', 'one name')):
            self.write("lab/benchdb.yaml", f"gpus: 2\n{rule}\n")
            said = self.benchdb("import", "lab", status=1).stderr
            self.assertRegex(said, r"benchdb\.yaml:2: ")
            self.assertIn(words, said)
            self.assertFalse(self.db.exists() and self.db.stat().st_size and self.count("runs"), rule)

    def test_exclude_in_the_file_takes_runs_out_until_it_goes(self):
        self.grid(["alpha", "attic/old"])
        self.benchdb("import", "lab")
        self.write("lab/benchdb.yaml", 'exclude: ["attic/**", "tome-*"]')
        self.assertIn("excludes it", self.benchdb("import", "lab").stderr)
        self.assertEqual(self.count("current_runs"), 6)
        (self.dir / "lab/benchdb.yaml").unlink()
        self.benchdb("import", "lab")
        self.assertEqual((self.count("current_runs"), self.count("runs")), (18, 18))

    def test_exclude_as_a_flag_leaves_stored_runs_alone(self):
        self.grid()
        self.benchdb("import", "lab", "--exclude", "beta", "--exclude", "**/*-16.json")
        self.assertEqual(self.count("current_runs"), 6)
        self.benchdb("import", "lab", "--exclude", "alpha/")
        self.assertEqual(self.count("current_runs"), 15)


class Notes(DesignCase):
    def test_a_note_names_a_bare_number_of_the_path(self):
        for size in (8, 16):
            self.result(f"lab/{size}/raw.json", 4)
            self.write(f"lab/{size}/run_info.txt", f"kv_gib={size}\nport=8000\napi_key=8\n")
        self.benchdb("import", "lab")
        self.assertEqual(self.names(), ["kv_gib=16", "kv_gib=8"])

    def test_notes_fill_in_only_what_the_record_lacks_and_is_plain(self):
        self.result("lab/a/summary.json")
        self.write("lab/a/workload.json", {"input_tokens": 90, "output_tokens": 6, "shared_prefix_tokens": 10})
        self.write("lab/a/meta.json", {"endpoint": {"model": "other"}, "environment": {"gpu": "NVIDIA L4"},
                                       "server": {"tp": 2}, "client": {"tp": 4}})
        self.write("lab/a/run_info.json", "{ cut short")
        self.benchdb("import", "lab", status=(0, 1))
        self.expect(self.row("SELECT * FROM series"), model="example/model-8b", hardware="l4", tp=None,
                    workload="90/6 prefix_length=10")
