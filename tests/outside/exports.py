"""Has other people's readers read our exports. Needs a server at HYPERPROBE_URL, and Graphviz."""

import csv
import io
import json
import os
import subprocess
import sys
import tempfile
import unittest
import urllib.request
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar
from xml.etree import ElementTree

import dioscuri
import jsonschema
import openpyxl
import polars
import xgi
from kithairon import Labware, PickList

ROOT = Path(__file__).parents[2]
# No package ships the schema, so it must be named.
HIF_SCHEMA = os.environ.get("HIF_SCHEMA")

NAMES = ["=1+1", "<b>&amp;</b>", 'say "hi" \\N \\', "2,4-D; dry", "café", "α-pinene", "a -- b", "inert"]
WELLS = ["A1", "A2", "B1", "H1", "C7", "D4", "E5", "H11"]
SOLVENT = "H12"
MORE_SOLVENT = [f"{row}12" for row in "ABCDEFG"]
# A well's working range in microlitres, and the largest transfer in nanolitres.
ECHO_384PP = {"minwellvol": 20.0, "maxwellvol": 65.0, "maxvoltotal": 10_000.0}
EDGES = [{NAMES[0]}, set(NAMES[1:3]), set(NAMES[2:5]), set(NAMES[5:7])]
MICROLITRES = 8
CAP = 4


def call(path: str, body: object = None) -> bytes:
    headers = {"Authorization": f"Bearer {os.environ['HYPERPROBE_ADMIN_TOKEN']}"}
    data = None if body is None else json.dumps(body).encode()
    with urllib.request.urlopen(urllib.request.Request(os.environ["HYPERPROBE_URL"] + path, data, headers)) as reply:
        return bytes(reply.read())


def plate_type(name: str, rows: int, **volumes: float) -> str:
    """An entry of an Echo labware file. Its geometry is required, and plays no part."""
    geometry = (
        "a1offsety centerspacingx centerspacingy plateheight skirtheight wellwidth wellcapacity bottominset "
        "centerwellposx centerwellposy manufacturer lotnumber partnumber"
    )
    facts = {"platetype": name, "rows": rows, "cols": rows * 3 // 2} | volumes
    attributes = dict.fromkeys(geometry.split(), "1") | {key: str(value) for key, value in facts.items()}
    return ElementTree.tostring(ElementTree.Element("plateinfo", attributes), encoding="unicode")


class FullPlates:
    """Stands in for an Echo's surveys, and finds every source well filled to the top of its working range."""

    def find_latest_survey(self, plate_name: str) -> SimpleNamespace:
        if plate_name != "Source":
            raise KeyError(plate_name)
        wells = [*WELLS, SOLVENT, *MORE_SOLVENT]
        return SimpleNamespace(
            data=polars.DataFrame({"well": wells, "volume": [ECHO_384PP["maxwellvol"]] * len(wells)})
        )


def by_liquid(transfers: Iterable[tuple[str, str, float]]) -> dict[tuple[str, str], float]:
    """Volumes by source and destination well, with all the solvent's wells as one."""
    moved: dict[tuple[str, str], float] = defaultdict(float)
    for source, target, volume in transfers:
        moved[SOLVENT if source in MORE_SOLVENT else source, target] += volume
    return moved


class Exports(unittest.TestCase):
    session: ClassVar[str]
    queries: ClassVar[list[Any]]
    # The first round, as microlitres by source well and destination well.
    transfers: ClassVar[dict[tuple[str, str], float]]

    @classmethod
    def setUpClass(cls) -> None:
        backfill = {"well": SOLVENT, "more": MORE_SOLVENT}
        plate = {"wells": 96, "volume_nl": 1000 * MICROLITRES, "backfill": backfill}
        items = [{"name": name, "well": well} for name, well in zip(NAMES, WELLS, strict=True)]
        settings = {"name": '"<x>"', "items": items, "max_edge_size": 3, "max_pool_size": CAP, "plate": plate}
        state = json.loads(call("/sessions", settings | {"seed": 1, "batch_size": 32}))
        cls.session, cls.transfers = f"/sessions/{state['id']}", {}
        cls.queries = []
        while state["status"] in ("running", "planning"):
            cls.queries = cls.queries or state["queries"]
            answers = [
                {"query_id": query["id"], "answer": any(edge <= set(query["items"]) for edge in EDGES)}
                for query in state["queries"]
            ]
            state = json.loads(call(f"{cls.session}/answer", {"answers": answers}))
        for query in cls.queries:
            cls.transfers |= {(WELLS[NAMES.index(name)], query["well"]): MICROLITRES for name in query["items"]}
            if len(query["items"]) < CAP:
                cls.transfers[SOLVENT, query["well"]] = MICROLITRES * (CAP - len(query["items"]))

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def export(self, kind: str) -> bytes:
        return call(f"{self.session}/hypergraph?format={kind}")

    def worklist(self, kind: str) -> str:
        path = self.folder / f"worklist.{kind}"
        path.write_bytes(call(f"{self.session}/rounds/1/worklist?format={kind}"))
        return str(path)

    @unittest.skipUnless(HIF_SCHEMA, "HIF_SCHEMA names no file")
    def test_hif_fits_its_schema(self) -> None:
        jsonschema.validate(json.loads(self.export("hif")), json.loads(Path(str(HIF_SCHEMA)).read_text()))

    def test_xgi_reads_hif(self) -> None:
        (self.folder / "hif.json").write_bytes(self.export("hif"))
        hypergraph = xgi.read_hif(self.folder / "hif.json")
        self.assertCountEqual(hypergraph.nodes, NAMES)
        self.assertCountEqual(hypergraph.edges.members(), EDGES)

    def test_graphviz_draws_dot(self) -> None:
        drawn = subprocess.run(["dot", "-Tjson"], input=self.export("dot"), capture_output=True, check=True)
        self.assertEqual(drawn.stderr, b"")
        graph = json.loads(drawn.stdout)
        shown = ["".join(step.get("text", "") for step in node.get("_ldraw_", [])) for node in graph["objects"]]
        groups: dict[tuple[int, ...], set[str]] = {}
        for line in graph["edges"]:
            ends = (line["tail"], line["head"])
            groups.setdefault(ends if shown[ends[0]] else ends[:1], set()).update(shown[end] for end in ends)
        self.assertCountEqual([group - {""} for group in groups.values()], EDGES)

    def test_svg_is_xml_with_the_names_as_text(self) -> None:
        texts = {"".join(text.itertext()) for text in ElementTree.fromstring(self.export("svg")).findall(".//{*}text")}
        self.assertLessEqual(set().union(*EDGES), texts)

    def test_openpyxl_finds_no_formula(self) -> None:
        workbook = openpyxl.load_workbook(io.BytesIO(Path(self.worklist("xlsx")).read_bytes()))
        self.assertNotIn("f", {cell.data_type for sheet in workbook for row in sheet for cell in row})
        pools = [[name for name in row[4:] if name] for row in list(workbook["Pools"].values)[1:]]
        self.assertEqual(pools, [query["items"] for query in self.queries])

    def test_kithairon_has_no_warning_on_the_pick_list(self) -> None:
        # Each blank takes more solvent than one transfer, and together they take more than one well.
        blanks = [f"H{column}" for column in range(1, 9)]
        backfill = {"well": SOLVENT, "more": MORE_SOLVENT}
        items = [{"name": name, "well": well} for name, well in zip(NAMES, WELLS, strict=True)]
        for droplet, source_type in ((2.5, "384PP_DMSO2"), (25, "384PP_AQ_BP")):
            with self.subTest(source_type):
                plate = {"wells": 96, "volume_nl": 3000, "droplet_nl": droplet, "blanks": blanks, "backfill": backfill}
                settings = {"items": items, "max_edge_size": 2, "max_pool_size": CAP, "batch_size": 12, "plate": plate}
                state = json.loads(call("/sessions", settings))
                (self.folder / "picks.csv").write_bytes(call(f"/sessions/{state['id']}/rounds/1/worklist?format=echo"))
                picks = PickList.read_csv_native(str(self.folder / "picks.csv"))
                labware = Labware.from_xml_str(
                    f"<EchoLabware><sourceplates>{plate_type(source_type, 16, dropvolume=droplet, **ECHO_384PP)}"
                    f"</sourceplates><destinationplates>{plate_type('96_well', 8)}</destinationplates></EchoLabware>"
                )
                self.assertEqual(picks.validate(FullPlates(), labware, raise_on=False), ([], []))
                moved = by_liquid(picks.data.select("Source Well", "Destination Well", "Transfer Volume").rows())
                pools = {query["well"]: query["items"] for query in state["queries"]} | dict.fromkeys(blanks, ())
                due = {(WELLS[NAMES.index(name)], well): 3000 for well, pool in pools.items() for name in pool}
                due |= {(SOLVENT, well): 3000 * (CAP - len(pool)) for well, pool in pools.items() if len(pool) < CAP}
                self.assertEqual(moved, due)

    def test_dioscuri_reads_gwl(self) -> None:
        def well(position: str) -> str:
            column, row = divmod(int(position) - 1, 8)
            return f"{'ABCDEFGH'[row]}{column + 1}"

        records = dioscuri.read_gwl(self.worklist("tecan")).records
        pairs = zip(records[::3], records[1::3], strict=True)
        moved = by_liquid(
            (well(source.position), well(target.position), float(target.volume)) for source, target in pairs
        )
        self.assertEqual(moved, self.transfers)

    def test_opentrons_simulates_the_protocol(self) -> None:
        files = json.dumps({"worklist": self.worklist("opentrons")})
        for robot in ("Flex", "OT-2"):
            with self.subTest(robot):
                protocol, report = self.folder / "protocol.py", self.folder / "analysis.json"
                text = (ROOT / "examples/opentrons_protocol.py").read_text()
                protocol.write_text(text.replace('"robotType": "Flex"', f'"robotType": "{robot}"'))
                analyze = [os.environ.get("OPENTRONS_PYTHON", sys.executable), "-m", "opentrons.cli", "analyze"]
                subprocess.run(
                    [*analyze, "--rtp-files", files, "--json-output", report, protocol],
                    env=os.environ | {"OT_API_CONFIG_DIR": str(self.folder)},
                    check=True,
                )
                analysis = json.loads(report.read_text())
                self.assertEqual((analysis["result"], analysis["errors"]), ("ok", []))

                steps = [c["params"] for c in analysis["commands"] if c["commandType"] in ("aspirate", "dispense")]
                strokes = zip(steps[::2], steps[1::2], strict=True)
                moved = by_liquid((up["wellName"], down["wellName"], down["volume"]) for up, down in strokes)
                deck = {plate.get("displayName"): plate["location"] for plate in analysis["labware"]}
                self.assertEqual(deck["Source"], {"slotName": "D2" if robot == "Flex" else "2"})
                self.assertEqual(moved, self.transfers)

    def test_csv_has_a_row_for_each_edge(self) -> None:
        rows = list(csv.reader(self.export("csv").decode("utf-8-sig").splitlines()))[1:]
        self.assertCountEqual([{name.removeprefix("'") for name in row[5:] if name} for row in rows], EDGES)


if __name__ == "__main__":
    unittest.main()
