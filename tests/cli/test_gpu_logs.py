"""GPU logs: their layouts, their runs, and which samples count."""

import shutil

from harness import Case
from synthetic import gpu_sidecar, lines, sglang, vllm

HEADER = ("timestamp, temperature.gpu, power.draw [W], clocks.current.sm [MHz], clocks_event_reasons.active, "
          "utilization.gpu [%]\n")
ROWS = ("2026/03/14 12:00:00.000, 60, 50.50 W, 2000 MHz, 0x0000000000000004, 99 %\n"
        "2026/03/14 12:00:01.000, 80, 69.50 W, 1000 MHz, 0x0000000000000040, 98 %\n")
LOG = HEADER + ROWS


class GpuLogs(Case):
    def health(self, log, *flags, record=None):
        self.db.unlink(missing_ok=True)
        self.write("r/a.json", record or sglang())
        self.write("r/a.gpu.csv", log)
        self.said = self.benchdb("import", "r", *flags).stderr
        return self.row("SELECT * FROM gpu_health")

    def test_every_way_of_saving_a_log_gives_the_same_health(self):
        forms = {
            "plain": LOG, "no header": ROWS, "no units": LOG.replace(" W", "").replace(" MHz", "").replace(" %", ""),
            "header repeated": "".join(HEADER + row for row in ROWS.splitlines(True)), "upper case": LOG.upper(),
            "semicolons": LOG.replace(", ", ";").replace(".50", ",50"), "tabs": LOG.replace(", ", "\t"),
            "quoted": "".join('"' + '","'.join(row.split(", ")) + '"\n' for row in LOG.splitlines()),
            "grouped digits": LOG.replace("2000 MHz", '"2,000 MHz"'), "UTF-16": LOG.encode("utf-16"),
            "CR": LOG.replace("\n", "\r"), "title": "L4, first run\n\n" + LOG + ",,,,,\n",
            "totals": LOG + "Total, 140, 120, 3000, , 197\n", "old driver": LOG.replace("event", "throttle"),
            "cut": LOG + "2026/03/14 12:00:02.000, 90, 7", "cut in a cell": LOG + ROWS[:ROWS.index("99 %") + 1],
            "day first": LOG.replace("2026/03/14", "14.03.2026"), "month first": LOG.replace("2026/03/14", "3/14/26"),
            "grouped by points": LOG.replace(", ", ";").replace(".50", ",50").replace("2000", "2.000"),
            "milliwatts": LOG.replace("50.50 W", "50500 mW"),
        }
        for name, log in forms.items():
            with self.subTest(name):
                self.expect(self.health(log), samples=2, median_sm_mhz=1500, max_temp_c=80, thermal_share=0.5,
                            power_cap_share=0.5, mean_power_w=60)
                self.assertEqual(self.value("SELECT max(sampled_at) FROM gpu_samples"), "2026-03-14T12:00:01")

    def test_other_monitors(self):
        logs = ("# gpu pwr gtemp mtemp sm mem mclk pclk\n# Idx W C C % % MHz MHz\n    0 300 70 - 99 8 3201 1980\n",
                "#Date Time gpu pwr gtemp sm pclk\n#YYYYMMDD HH:MM:SS Idx W C % MHz\n"
                "20260301 12:00:00 0 300 70 99 1980\n",
                "'CTRL' + 'C' to stop\ntimestamp,gpu,socket_power,gfx_activity,edge,hotspot\n"
                "1772366400,0,300,99,N/A,70\n",
                "#Entity  POWER  TMPTR  GPUTL\nID\nGPU 0    300.0  70     99\n",
                "device,Temperature (Sensor edge) (C),Average Graphics Package Power (W),GPU use (%)\n"
                "card0,70,300,99\n")
        for log in logs:
            with self.subTest(log):
                self.expect(self.health(log), samples=1, mean_power_w=300, max_temp_c=70, thermal_share=None)
                self.expect(self.row("SELECT * FROM gpu_samples"), gpu=0, utilization_pct=99)

    def test_unknown_columns_are_never_guessed(self):
        self.write("r/a.json", sglang())
        self.write("r/a.gpu.csv", "2026/03/01 12:00:00.000, 17117, 93\n")
        self.assertIn("--gpu-columns", self.benchdb("import", "r").stderr)
        self.assertEqual(self.count("gpu_samples"), 0)
        self.benchdb("import", "r", "--gpu-columns", "timestamp,memory.used,utilization.gpu")
        self.expect(self.row("SELECT * FROM gpu_samples"), memory_mib=17117, utilization_pct=93)
        self.benchdb("import", "r", "--gpu-columns", "a,b,c", status=2)

    def test_two_columns_in_one_unit_are_both_left_unread(self):
        self.expect(self.health("2026/03/01 12:00:00.000, 1980 MHz, 3201 MHz, 70 W\n"), median_sm_mhz=None,
                    mean_power_w=70)
        self.assertIn("--gpu-columns", self.said)

    def test_ambiguous_date_and_impossible_value_are_named_and_not_stored(self):
        self.expect(self.health(LOG.replace("2026/03/14", "03/04/2026").replace("50.50", "-50.5")), mean_power_w=69.5)
        self.assertEqual(self.count("gpu_samples WHERE sampled_at NOT NULL"), 0)
        self.assertIn("day first or month first", self.said)
        self.assertIn("-50.5", self.said)

    def test_idle_gpus_are_left_out_of_health_and_energy(self):
        log = "index, power.draw [W], utilization.gpu [%]\n" + "0, 300, 90\n1, 50, 10\n2, 150, 11\n" * 2
        self.expect(self.health(log, record=sglang(server_info={"tp_size": 2})),
                    samples=4, gpus_at_work=2, mean_power_w=225)
        self.expect(self.row("SELECT * FROM cost"), joules_per_output_token=450 / 30)

    def test_window_applies_only_where_the_log_covers_it(self):
        log = gpu_sidecar(*[(50, 20, 200, 0)] * 10, *[(70, 70, 2000, 0)] * 5, *[(50, 20, 200, 0)] * 10)
        self.expect(self.health(log, record=vllm(duration=4, date="20260301-120014")), samples=5, mean_power_w=70)
        epoch = vllm(benchmark_start_time_unix=1772366410, benchmark_end_time_unix=1772366414)
        self.expect(self.health(log, record=epoch), samples=5)
        self.expect(self.health(log, record=vllm(duration=4, date="20260301-150014")), samples=25)

    def test_log_belongs_to_the_last_run_of_its_name_or_the_only_run(self):
        self.health(LOG, record=lines(sglang(duration=2), sglang(duration=3)))
        self.assertEqual(self.value("SELECT duration_s FROM gpu_health JOIN runs USING (run_id)"), 3)
        self.write("only/result.json", sglang(duration=4))
        self.write("only/clocks.csv", LOG)
        self.benchdb("import", "only")
        self.assertEqual(self.count("gpu_health WHERE run_id NOT NULL"), 2)
        self.write("only/second.json", sglang(duration=5))
        self.write("only/clocks.csv", LOG + ROWS)
        self.benchdb("import", "only")
        self.expect(self.row("SELECT * FROM gpu_health WHERE run_id IS NULL"), samples=4)

    def test_log_of_a_missing_run_is_not_given_to_another(self):
        self.write("runs/l4/load/a/c1-s1.jsonl", sglang())
        self.write("runs/l4/load/a/c1-s2.gpu.csv", LOG)
        self.benchdb("import", "runs")
        self.expect(self.row("SELECT * FROM gpu_health"), run_id=None)

    def test_grown_or_copied_log_is_stored_once(self):
        self.health(LOG)
        self.write("r/a.gpu.csv", LOG + ROWS.replace(":0", ":1"))
        shutil.copytree(self.dir / "r", self.dir / "s")
        self.benchdb("import", "r", "s")
        self.assertEqual(self.count("gpu_samples"), 4)

    def test_overwritten_run_keeps_its_own_log(self):
        self.health(LOG)
        self.write("r/a.json", sglang(duration=9))
        self.write("r/a.gpu.csv", gpu_sidecar((55, 60, 1500, 0)))
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM gpu_health"), max_temp_c=55)
        self.assertEqual(self.count("gpu_samples JOIN runs USING (run_id) WHERE superseded"), 2)
