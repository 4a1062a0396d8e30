"""Which columns of a rig's table are taken: the right ones, those that the user names, or none."""

import numpy as np
import pytest
from drop_runs import PERIODIC, command, foam, sweep
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from report_files import Report
from samples import near

CLOSED = np.zeros((2, 2, 2), bool)
ROWS = "\n1,101325,5\n2,101320,12\n"


def with_rig(permea, text, **options):
    (permea.folder / "rig.csv").write_text(text)
    return {"velocity": "0.001m/s", "rig_data": "rig.csv", **PERIODIC} | options


def read(permea, text, **options):
    points = sweep(permea, CLOSED, **with_rig(permea, text, **options)).rig_data["points"]
    return [figure for p in points for figure in (p["velocity_m_s"], p["pressure_drop_pa"])]


@pytest.mark.parametrize(
    "headings",
    [
        "U (m/s),p atm (Pa),dp Ferrite foam (Pa)",
        "U (m/s),Glossy diffuser (Pa),PressureDrop (Pa)",
        "U (m/s),Pore velocity (m/s),dp 10 ppi 10x10 (Pa)",
        "U (m/s),T (K),dp Duplex 2 grade-3 25 x 25 (Pa)",
        "U (m/s),delta T (K),Δp (Pa)",
        "U,p atm,dp\nm/s,Pa,Pa",
    ],
)
def test_words_pick_the_column(permea, headings):
    assert read(permea, headings + ROWS) == near([1, 5, 2, 12])


@settings(max_examples=10, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.permutations(range(5)),
    st.sampled_from(["Ferrite", "Sierra", "Cordierite", "Sideropal", "Sdl", "outer", "Absorber"]),
)
def test_neither_order_nor_material_matters(permea, order, material):
    headings = ["U (m/s)", f"dp {material} (Pa)", "dp error (Pa)", "p atm (Pa)", "u interstitial (m/s)"]
    text = "".join(",".join(row[i] for i in order) + "\n" for row in (headings, "15293"))
    assert read(permea, text) == near([1, 5])


@pytest.mark.parametrize(
    ("headings", "cause"),
    [
        ("U (m/s),p ambient (Pa),Druckverlust (mmWS)", "'Druckverlust (mmWS)' may be the pressure drop"),
        ("U (m/s),p0 (Pa),h (Torr)", "'h (Torr)' may be the pressure drop"),
        ("U (m/s),dp orifice (Pa),dp foam (Torr)", "'dp foam (Torr)' may be the pressure drop"),
        ("U (m/s),p ambient (Pa),h", "not named like the pressure drop"),
        ("U (m/s),ilmanpaine (Pa),h", "does not rise with the flow"),
        ("U (m/s),T (K),dp error (Pa)", "not named like the pressure drop"),
        ("Pore velocity (m/s),T (K),dp (Pa)", "not named like the superficial velocity"),
        ("Pore velocity,T,dp\nm/s,K,Pa", "not named like the superficial velocity"),
        ("Vitesse interstitielle (m/s),T (K),dp (Pa)", "not named like the superficial velocity"),
        *((f"U (m/s),T (K),{name} (Pa)", "has a factor") for name in ("dp x103", "dp × 9.81", "dp E-3")),
        ("U x 1000 (m/s),T (K),dp (Pa)", "has a factor"),
        *(
            (f"U (m/s),T (K),{name} (Pa)", "has a factor")
            for name in ("dp x 10^-3", "dp×10⁻³", "10³ dp", "dp/1000", "dp 1e-3", "dp*0.001", "100 x dp")
        ),
    ],
)
def test_doubt_is_refused_with_the_option_that_ends_it(permea, headings, cause):
    refusal = permea.refusal(*command(permea, CLOSED, **with_rig(permea, headings + ROWS)))
    assert cause in refusal and "--rig-" in refusal


@pytest.mark.parametrize(
    ("headings", "flow", "pressure", "factors"),
    [
        ("U (m/s),p1 (Pa),p2 (Pa)", (), ("P2",), (1, 1)),
        ("U (m/s),p (Pa) in,p (Pa)", (), ("p (Pa)",), (1, 1)),
        ("U (m/s),p atm (Pa),dp (Torr)", (), ("dp", "133.3Pa"), (1, 133.3)),
        ("U,p atm,dp\nm/s,Pa,Torr", (), ("dp", "133.3 Pa"), (1, 133.3)),
        ("Pore velocity (m/s),T,dp x 10^-3 (Pa)", ("pore velocity", "0.8m/s"), ("dp", "kPa"), (0.8, 1e3)),
        ("Rig 2\na,b,c", ("a", "mm/s"), ("c", "mbar"), (1e-3, 100)),
    ],
)
def test_the_user_names_columns_and_units(permea, headings, flow, pressure, factors):
    options = dict(zip(("rig_flow_column", "rig_flow_unit"), flow, strict=False))
    options |= dict(zip(("rig_pressure_column", "rig_pressure_unit"), pressure, strict=False))
    assert read(permea, headings + ROWS, **options) == near(np.array([1, 5, 2, 12]) * np.tile(factors, 2))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rig_pressure_column": "drop"}, "no heading starts with 'drop'"),
        ({"rig_pressure_column": "drop", "rig_pressure_unit": "Pa"}, "one that starts with 'drop'"),
        ({"rig_pressure_column": "T"}, "'T (K)' has no unit that is known"),
        ({"rig_pressure_column": "U", "rig_pressure_unit": "Pa"}, "cannot be both"),
        ({"rig_pressure_column": "dp", "rig_pressure_unit": "m/s"}, "cannot read 'm/s'"),
        ({"rig_flow_unit": "m/s"}, "describes --rig-flow-column"),
    ],
)
def test_a_wrong_name_is_refused(permea, options, cause):
    options = with_rig(permea, "U (m/s),T (K),dp (Pa)" + ROWS, **options)
    assert cause in permea.refusal(*command(permea, CLOSED, **options))


def test_labelled_runs_are_read(permea):
    assert read(permea, 'run,U (m/s),dp (Pa)\n#A1,1,5\n"# 7",2,12\n# 8,3,1\n') == near([1, 5, 2, 12])


def test_the_chart_scales_the_rigs_drops_to_our_length(permea):
    text = "U (m/s),dp (Pa)\n0.001,2.5\n0.002,6\n"
    options = with_rig(permea, text, velocity="0.001,0.002m/s", rig_length="12mm", out="out")
    result = sweep(permea, foam(), **options)
    page = Report(permea.folder / "out")
    chart = page.chart("Drop across the sample")
    _, ours = chart.values(chart.symbols("#222222"))
    _, theirs = chart.values(chart.symbols("#D55E00"))
    expected = np.array([2.5, 6]) * result.length_m / 12e-3 / [p.pressure_drop_pa for p in result.points]
    assert np.array(theirs) / ours == near(expected, 0.02)
    assert "scaled to that length from 12" in page.text
