"""Workbooks, archives and the rarer kinds of compression."""

import bz2
import datetime
import io
import json
import lzma
import tarfile
import zipfile

import openpyxl

from harness import EXAMPLES
from reading import Reading, block, saved

TABLE = "users,output_tok_s\n2,90.5\n8,1300.5\n"


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(members, compression="gz"):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=f"w:{compression}") as archive:
        for name, content in members.items():
            data = content.encode() if isinstance(content, str) else content
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return out.getvalue()


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


class Workbooks(Reading):
    def test_cells_are_read_as_they_are_shown(self):
        def change(book):
            book["s"].merge_cells("B4:B5")
            book["s"]["F4"].number_format = book["s"]["F5"].number_format = "0.0%"

        rows = [[None, "My sweep"], [], [None, "model", "date", "users", "output tok/s", "error rate"],
                [None, 'a "b", c', datetime.datetime(2026, 3, 1, 12, 30), 2, 411.27, 0.004, None, "a remark"],
                [None, None, datetime.date(2026, 3, 2), 8, 1290.44, 0.4]]
        first, second = self.runs_of("a.xlsx", workbook(change, s=rows))
        self.expect(first, measured_at="2026-03-01T12:30:00", x=2, output_throughput=411.27)
        self.expect(second, model='a "b", c', series_id=first["series_id"])
        self.expect(json.loads(first["extra"]), failed_share=0.004)

    def test_sheets_with_the_same_loads_are_apart_under_their_names(self):
        notes = [[f"Line {i} of the notes"] for i in range(80)]
        sheets = {name: [["users", "ttft_ms"], [1, ms]] for name, ms in (("fast", 5), ("slow", 50))}
        self.assertEqual(self.variants_of("a.xlsx", workbook(notes=notes, **sheets)), ["section=fast", "section=slow"])

    def test_same_table_as_csv_adds_nothing(self):
        self.write("r/a.csv", TABLE)
        self.write("r/a.xlsx", workbook(s=[["users", "output_tok_s"], [2, 90.5], [8, 1300.5]]))
        self.benchdb("import", "r")
        self.assertEqual(self.count("runs"), 2)

    def test_mapping_and_suggestion_apply(self):
        self.write("r/a.xlsx", workbook(s=[["u", "speed"], [2, 90.5]]))
        self.assertIn("speed", self.benchdb("import", "--suggest", "r/a.xlsx").stdout)
        self.write("r/benchdb.yaml", "formats:\n  - files: a.xlsx\n    columns: {output_throughput: speed}\n")
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT output_throughput FROM runs"), [90.5])

    def test_own_workbook_is_skipped(self):
        self.benchdb("import", EXAMPLES)
        before = self.count("runs")
        self.write("r/a.json", saved(1, 90))
        self.benchdb("report", "-o", "r/report.xlsx")
        self.assertIn("written by benchdb itself", self.benchdb("import", "r").stderr)
        self.assertEqual(self.count("runs"), before + 1)

    def test_bad_workbook_is_refused_with_its_cause(self):
        good = workbook(s=[["users", "ttft_ms"], [1, 5]])
        with zipfile.ZipFile(io.BytesIO(good)) as book:
            parts = {name: book.read(name) for name in book.namelist()}
        for content, cause in ((good[:len(good) // 2], "unpacked|no worksheet"), (zipped({"a": "b"}), "no worksheet"),
                               (zipped({**parts, "xl/styles.xml": "<a>" * 100}), "nested deeper"),
                               (zipped({**parts, "xl/styles.xml": "<a>" + "<b/>" * 5_000_000}), "far larger"),
                               (zipped({**parts, "xl/worksheets/sheet1.xml": "<a></b>"}), "damaged")):
            self.assertRegex(self.benchdb("import", self.write("a.xlsx", content), status=1).stderr,
                             f"a.xlsx.*({cause})")

    def test_unreadable_table_is_named_with_what_to_do(self):
        self.write("r/a.json", saved(1, 90))
        self.write("r/b.parquet", b"PAR1\0")
        self.write("r/c.xls", b"\xD0\xCF\x11\xE0\0")
        self.assertRegex(self.benchdb("import", "r").stderr, r"b.parquet: .*as CSV(?s:.*)c.xls: .*as .xlsx")


class Archives(Reading):
    MEMBERS = {"./h100/c8.json": json.dumps(saved(8, 411.5)), "l4/größe.log": block(4, 90) + "." * 100_000,
               "l4/benchdb.yaml": "gpus: 2\n", "__MACOSX/h100/._c8.json": b"\0\5", "plot.png": b"\x89PNG\0"}

    def test_xz_and_bzip2_are_read_like_their_content(self):
        for name, pack in (("a.csv.xz", lzma.compress), ("a.csv.bz2", bz2.compress)):
            self.assertEqual([run["x"] for run in self.runs_of(name, pack(TABLE.encode()))], [2, 8])
            self.benchdb("import", self.write(name, pack(TABLE.encode())[:-12]), status=1)

    def test_archive_is_read_like_a_folder_and_once(self):
        for name, content in (("a.zip", zipped(self.MEMBERS)), ("a.tar", tarred(self.MEMBERS, "")),
                              *((f"a.tar.{kind}", tarred(self.MEMBERS, kind)) for kind in ("gz", "xz", "bz2"))):
            for target in (f"{name}-r", f"{name}-r/{name}"):
                with self.subTest(target):
                    self.start_again()
                    self.write(f"{name}-r/{name}", content)
                    self.benchdb("import", target)
                    self.assertIn("0 runs added", self.benchdb("import", target).stderr)
                    self.assertEqual(self.column("SELECT hardware || ifnull(gpus, '') FROM runs ORDER BY 1"),
                                     ["h100", "l42"])
        self.assertEqual(self.count("sources WHERE path LIKE '%/a.tar.bz2/l4/größe.log'"), 1)

    def test_archive_may_hold_a_workbook_and_one_more_archive(self):
        inner = zipped({"b.xlsx": workbook(s=[["users", "ttft_ms"], [1, 5]]),
                        "c.csv.xz": lzma.compress(TABLE.encode())})
        self.assertEqual(len(self.runs_of("a.tgz", tarred({"inner.zip": inner}))), 3)
        deep = self.write("deep.zip", zipped({"a.zip": zipped({"b.zip": inner})}))
        self.assertRegex(self.benchdb("import", deep, status=1).stderr, "b.zip: .*more archives than the limit")

    def test_bad_archive_is_refused_whole_and_the_rest_is_read(self):
        for name, content, cause in (
                ("up.zip", zipped({"a.csv": TABLE, "../b.csv": TABLE}), "climbs out"),
                ("bomb.zip", zipped({"a.csv": TABLE, "b.log": "0" * (100 << 20)}), "times its size"),
                ("cut.tar.gz", tarred({"a.csv": TABLE})[:-30], "can't be unpacked")):
            self.start_again()
            self.write(f"{name}-r/{name}", content)
            self.write(f"{name}-r/good.json", saved(1, 90))
            self.assertRegex(self.benchdb("import", f"{name}-r", status=1).stderr, f"{name}: .*{cause}")
            self.assertEqual(self.count("runs"), 1)

    def test_unrelated_start_ends_the_search_unless_the_archive_is_named(self):
        self.write("r/good.json", saved(1, 90))
        self.write("r/a.tar", tarred({"words.txt": "word " * (1 << 20), "a.csv": TABLE}, ""))
        self.assertRegex(self.benchdb("import", "r").stderr, "a.tar: .*name it")
        self.benchdb("import", "r/a.tar")
        self.assertEqual(self.count("runs"), 3)
