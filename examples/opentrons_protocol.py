"""Makes a round's pools from its worklist: `hyperprobe worklist SESSION --format opentrons`.

Load this protocol into the Opentrons App once, and choose the round's CSV file when you set up each run.
The deck map then shows each plate's name in its slot, and so does the run's log.
Tip racks go into slots 10 and 11 (A1 and A2 on a Flex).
"""

import csv
import math

from opentrons.protocol_api import InstrumentContext, Labware, ParameterContext, ProtocolContext, Well

metadata = {"protocolName": "hyperprobe pools"}
# For an OT-2, write "OT-2" in place of "Flex".
requirements = {"robotType": "Flex", "apiLevel": "2.20"}

IS_FLEX = requirements["robotType"] != "OT-2"
PIPETTE = "flex_1channel_50" if IS_FLEX else "p20_single_gen2"
TIP_RACK = "opentrons_flex_96_tiprack_50ul" if IS_FLEX else "opentrons_96_tiprack_20ul"
TIP_SLOTS = ["10", "11"]
TIPS = 96 * len(TIP_SLOTS)
# The most that either pipette takes in any of its modes, in µL.
STROKE = 20


def add_parameters(parameters: ParameterContext) -> None:
    parameters.add_csv_file(variable_name="worklist", display_name="Worklist", description="The round's CSV file")


def run(protocol: ProtocolContext) -> None:
    worklist = protocol.params.worklist  # type: ignore[attr-defined]
    transfers = list(csv.DictReader(worklist.contents.splitlines()))
    if IS_FLEX:
        protocol.load_trash_bin("A3")
    racks = [protocol.load_labware(TIP_RACK, slot) for slot in TIP_SLOTS]
    pipette = protocol.load_instrument(PIPETTE, "left", tip_racks=racks)

    sides = ("Source", "Dest")
    deck = {row[f"{side} Slot"]: (row[f"{side} Labware"], row[f"{side} Plate"]) for row in transfers for side in sides}
    plates: dict[str, Labware] = {}
    for slot, (load_name, name) in sorted(deck.items()):
        plates[slot] = protocol.load_labware(load_name, slot, label=name)
        protocol.comment(f"Slot {slot} holds {name}")

    for done, row in enumerate(transfers):
        if done > 0 and done % TIPS == 0:
            protocol.pause("Replace the tip racks")
            pipette.reset_tipracks()
        source = plates[row["Source Slot"]][row["Source Well"]]
        target = plates[row["Dest Slot"]][row["Dest Well"]]
        height = float(row["Source Aspiration Height Above Bottom (in mm)"])
        move(pipette, float(row["Volume (in ul)"]), source, height, target)


def move(pipette: InstrumentContext, volume: float, source: Well, height: float, target: Well) -> None:
    """One tip for each transfer, and it touches the pool only on its last stroke, so that no stock is tainted."""
    strokes = math.ceil(volume / STROKE)
    if IS_FLEX:
        pipette.configure_for_volume(volume / strokes)
    pipette.pick_up_tip()
    for left in reversed(range(strokes)):
        pipette.aspirate(volume / strokes, source.bottom(height))
        pipette.dispense(location=target.top() if left else target)
    pipette.drop_tip()
