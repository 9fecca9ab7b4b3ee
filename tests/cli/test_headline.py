"""What `brief` and the short form of `best` say about many contests. Expected values are worked out by hand."""

from harness import Case
from test_ranking import summary


class Headline(Case):
    def put(self, config, model, isl, tokens, load=8, ttft=100.0, **keys):
        self.write(f"runs/lab/{model}-in{isl}/{config}/c{load}-s1.jsonl",
                   summary(load, tokens, ttft + isl / 1e4, isl=isl, model_id=model, **keys))

    def race(self, model, isl, **speeds):
        for config, tokens in speeds.items():
            self.put(config, model, isl, tokens)

    def told(self, *flags):
        self.benchdb("import", "runs")
        self.text = self.benchdb("brief", *flags, env={"COLUMNS": "100"}).stdout
        return " ".join(self.text.split())


class Wins(Headline):
    def test_margin_is_the_geometric_mean_of_the_leads(self):
        for isl, tokens in ((128, 400), (512, 484), (2048, 440)):
            self.race("m", isl, alpha=tokens * 1.1, beta=400)
        self.assertIn("alpha wins 3 of 3 workloads, by 21% on average. The runner-up is beta.", self.told())

    def test_every_winner_is_named_even_if_it_ran_once(self):
        self.race("m", 128, alpha=600, beta=400)
        self.race("m", 512, alpha=400, gamma=500)
        self.race("m", 2048, delta=400)
        self.assertRegex(self.told(), "alpha wins on ~128/128, by 50%. gamma wins on ~512/128, by 25%.")

    def test_winners_past_the_third_are_counted(self):
        names = ("alpha", "beta", "gamma", "delta", "omega")
        for step, winner in enumerate(names):
            self.race("m", 128 << step, **{name: 500 if name == winner else 400 + i for i, name in enumerate(names)})
        self.assertRegex(self.told(), r"(\w+ wins 1 of 5 workloads, by 2\d%. ){3}2 more go to \w+ and \w+\.")

    def test_scattered_wins_crown_nobody(self):
        names = "alpha beta gamma delta omega sigma kappa".split()
        for step, winner in enumerate(names):
            self.race("m", 128 << step, **{name: 500 if name == winner else 400 + i for i, name in enumerate(names)})
        self.assertIn("Winners - No set-up wins more than 1 of 7 workloads. ", self.told())

    def test_tie_by_noise_says_how_wide_it_is(self):
        for seed, tokens in enumerate((300, 500, 700)):
            for config, share in (("alpha", 1), ("beta", 0.8)):
                self.write(f"runs/lab/load/{config}/c8-s{seed}.jsonl", summary(8, tokens * share))
        self.assertRegex(self.told(), "one of the best .* tied with beta: a gap of 20% is within the noise")

    def test_lone_setup_wins_nothing_and_has_its_range(self):
        for isl, tokens in ((128, 500), (512, 700), (2048, 300)):
            self.race("m", isl, alpha=tokens)
        self.assertRegex(self.told(), "none is the winner. The results range from 300 .* ~2048/128 to 700 .* ~512/128")

    def test_ties_come_first_where_they_are_most(self):
        for isl, tokens in ((128, 401), (512, 399), (2048, 440)):
            self.race("m", isl, alpha=tokens, beta=400)
        self.assertRegex(self.told(), "2 of 3 workloads are ties between alpha and beta. alpha wins 1 of 3")


class Splits(Headline):
    def test_winner_that_goes_by_the_model(self):
        for isl in (128, 512, 2048):
            self.race("small", isl, alpha=600, beta=400)
            self.race("medium", isl, alpha=600, beta=400)
            self.race("large", isl, alpha=400, beta=440)
        self.assertIn("The winner differs by model. alpha wins 6 of 6 cases on medium and small, by 50% on average. "
                      "beta wins 3 of 3 cases on large, by 10% on average.", self.told())

    def test_winner_that_goes_by_the_length(self):
        for step in range(7):
            self.race("m", 128 << step, alpha=500, beta=400 if step < 4 else 600)
        self.assertRegex(self.told(), "differs by input length. alpha wins 4 of 4 workloads up to 1,024 tokens.*"
                                      "beta wins 3 of 3 workloads above 1,024 tokens")

    def test_winners_that_take_turns_go_by_nothing(self):
        for step in range(8):
            self.race("m", 128 << step, alpha=500, beta=400 if step % 2 else 600)
        self.assertNotIn("differs", self.told())

    def test_setups_that_never_met_are_told_apart(self):
        for isl in (128, 512, 2048):
            self.race("small", isl, alpha=600, beta=400)
        for isl in (128, 512):
            self.race("large", isl, gamma=500, delta=400)
        self.assertRegex(self.told(), "- On small: alpha wins 3 of 3 cases.* - On large: gamma wins 2 of 2 cases")


class NoWin(Headline):
    def setUp(self):
        super().setUp()
        for isl in (128, 512):
            self.race("m", isl, alpha=600, beta=400)

    def test_side_experiment_is_in_no_tally(self):
        self.race("m", 2048, probe=900, trial=400)
        self.race("m", 4096, probe=900)
        told = self.told()
        self.assertIn("alpha wins 2 of 2 workloads", told)
        self.assertNotIn("probe wins", told + self.benchdb("best").stdout)

    def test_rival_that_crashed_or_ran_only_heavier_loads_gives_no_win(self):
        self.race("m", 2048, beta=400)
        self.put("alpha", "m", 2048, 900, load=64, ttft=5000)
        self.race("m", 4096, beta=400)
        self.put("alpha", "m", 4096, 900, failed=4000, num_prompts=4400)
        told = self.told()
        self.assertNotIn("beta wins", told)
        self.assertRegex(told, "Without a rival.*others not on equal terms")

    def test_rival_that_ran_only_a_far_lighter_load_gives_no_win(self):
        for isl in (2048, 4096):
            self.put("alpha", "m", isl, 300, load=4)
            self.put("beta", "m", isl, 900, load=32)
        told = self.told()
        self.assertNotIn("beta wins", told)
        self.assertIn("the next ran only to 4 users", told)

    def test_one_users_latency_is_not_held_against_that_of_many(self):
        for isl in (2048, 4096):
            self.put("alpha", "m", isl, 900, load=32, ttft=400)
            self.put("beta", "m", isl, 45, load=1, ttft=50)
        self.assertNotIn("beta wins", self.told("--by", "median_ttft_ms"))

    def test_runner_up_has_met_the_winner(self):
        self.race("m", 2048, beta=400, gamma=401)
        self.race("m", 4096, alpha=600, beta=400)
        self.race("m", 8192, gamma=400, delta=401, beta=100)
        self.assertNotIn("The runner-up is gamma", self.told())
        self.assertIn("The runner-up is beta", self.told())

    def test_rival_that_misses_the_slo_at_the_same_load_gives_one(self):
        self.race("m", 2048, alpha=400)
        self.put("beta", "m", 2048, 900, ttft=5000)
        self.assertIn("alpha wins 3 of 3 workloads: 2 by 50% on average, and 1 where no rival is shown to meet",
                      self.told())

    def test_win_without_the_slo_is_said_to_be_one(self):
        self.race("m", 2048, alpha=600, beta=400)
        self.assertIn("No winner is shown to meet the SLO", self.told("--slo-ttft-ms", 50))


class Caveats(Headline):
    def test_one_users_speed_per_gpu_names_the_fastest_in_total(self):
        for isl in (128, 512, 2048):
            self.put("alpha", "m", isl, 40, load=1)
            self.put("beta", "m", isl, 48, load=1)
        self.benchdb("import", "runs")
        self.benchdb("label", "gpus=1", "--config", "alpha")
        self.benchdb("label", "gpus=4", "--config", "beta")
        self.assertRegex(self.told(), 'alpha.* wins 3 of 3.*In total, another set-up is faster in 3 of 3 workloads: '
                                      r'[^.]*beta[^.]*\. "--by output_throughput"')
        self.assertRegex(self.told("--where", "total_input_tokens < 60000"),
                         r"In total, [^.]*beta[^.]* is the fastest, with 48 tokens/s on 4 GPUs")
        self.assertRegex(self.told("--by", "output_throughput"), r"- [^.]*beta[^.]* wins 3 of 3 workloads, by 20%")

    def test_line_counts_the_rivals_that_could_not_be_ranked(self):
        for isl in (128, 512, 2048):
            self.race("m", isl, alpha=400, beta=480, gamma=900)
        self.benchdb("import", "runs")
        self.benchdb("label", "gpus=1", "--config", "alpha")
        self.benchdb("label", "gpus=4", "--config", "beta")
        self.assertIn("1 could not be ranked", self.told())

    def test_many_users_need_no_total(self):
        self.race("m", 128, alpha=400, beta=480)
        self.benchdb("import", "runs")
        self.benchdb("label", "gpus=1", "--config", "alpha")
        self.benchdb("label", "gpus=4", "--config", "beta")
        self.assertNotIn("In total", self.told())

    def test_other_precisions_and_unknown_gpu_counts_are_doubts(self):
        for isl in (128, 512, 2048):
            self.race("m", isl, fp8=600, bf16=400)
        self.benchdb("import", "runs")
        for precision in ("fp8", "bf16"):
            self.benchdb("label", f"precision={precision}", "--config", precision)
        self.assertRegex(self.told(), "What to distrust - GPU counts are unknown.* The rivals differ in precision")

    def test_limit_that_no_file_bears_on_is_not_called_missed(self):
        self.write("runs/all.csv", "engine,isl,concurrency,output_tok_s\n" + "".join(
            f"{engine},{isl},8,{tokens + isl / 100}\n"
            for isl in (128, 512, 2048) for engine, tokens in (("vllm", 400), ("sglang", 500))))
        told = self.told()
        self.assertRegex(told, "the files tell no TTFT.*benchdb slo ttft_ms=none")
        self.assertNotIn("If these limits are not yours", told)


class Questions(Headline):
    def setUp(self):
        super().setUp()
        for isl in (128, 512, 2048):
            self.race("m", isl, alpha=640, beta=400)
        self.benchdb("import", "runs", "--set", "gpus=2", "--set", "hardware=l4")

    def test_demand_is_sized_in_each_line(self):
        """640 tokens/s are 5 requests/s."""
        self.benchdb("price", "l4=0.5")
        self.assertEqual(self.told("--demand-rps", 21).count("5 replicas, $5.00/h"), 3)

    def test_question_without_an_answer_says_why(self):
        self.assertIn("In 3 of 3 workloads, no price is known", self.told("--by", "cost"))
        self.assertIn("No point meets --require", self.told("--require", "output_throughput > 1000"))


class Screen(Headline):
    def test_unit_and_unknown_model_show_in_each_format(self):
        for model in ("small", "large", None):
            self.race(model, 128, alpha=600, beta=400)
        for form in ("table", "markdown"):
            self.assertRegex(self.told("--format", form), "winner[ |]+output tokens/s.* unknown[ |]+alpha[ |]+600")

    def test_long_names_and_many_cases_fit_and_show_every_model_and_winner(self):
        for model in ("apple", "banana", "cherry", "damson"):
            for step in range(10):
                for config, tokens in (("alpha", 500), ("beta", 600 if (model, step) == ("damson", 9) else 400)):
                    self.put(f"{config}-with-a-long-name-of-many-words", f"owner-{model}-Instruct-With-A-Long-Name",
                             128 << step, tokens, ttft=5000.0 if step % 2 else 100.0, failed=step % 3)
        self.told()
        lines = self.text.splitlines()
        self.assertLessEqual(len(lines), 44)
        self.assertLessEqual(max(map(len, lines)), 100)
        table = "\n".join(line for line in lines if line.startswith("owner-"))
        for word in ("apple", "banana", "cherry", "damson", "alpha", "beta"):
            self.assertIn(word, table)
