"""A sweep's page, and the user's measurements on it."""

import numpy as np
import pytest
from drop_runs import DENSITY, PERIODIC, VISCOSITY, command, foam, sweep
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from report_files import Report, numbers
from samples import near

LENGTH, AREA = 12e-4, 12e-4**2
CLEAN = "velocity (m/s),pressure drop (Pa)\n0.001,0.25\n0.004,1.5\n"


def with_rig(permea, text, **options):
    (permea.folder / "rig.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return {"velocity": "0.001m/s", "rig_data": "rig.csv", **PERIODIC} | options


def pairs(result):
    return [
        figure for p in result.rig_data["points"] for figure in (p["velocity_m_s"], p["pressure_drop_pa"])
    ]


def test_the_chart_draws_the_points_the_fit_and_the_rig(permea):
    u = np.array([0.0002, 0.003, 0.015])
    gradients = VISCOSITY * u / 2e-8 + 900 * DENSITY * u**2
    text = "U <b>#u</b> (m/s),gradient (Pa/m)\n" + "".join(
        f"{a},{b}\n" for a, b in zip(u, gradients, strict=True)
    )
    result = sweep(permea, foam(), **with_rig(permea, text, velocity="0.01,0.0001,0.002m/s", out="out"))
    page = Report(permea.folder / "out")
    assert result.rig_data["fit"] == {"permeability_m2": near(2e-8), "beta_per_m": near(900)}
    assert "U <b>#u</b> (m/s)" in page.text
    assert page.grades["Solver"] == "good" and numbers(page.finding("Solver"))[:2] == [3, 3]
    assert page.row("Fit")[:2] == near([result.fit["permeability_m2"], result.fit["beta_per_m"]], 5e-4)

    def fit(velocity):
        return (
            VISCOSITY * velocity / result.fit["permeability_m2"]
            + result.fit["beta_per_m"] * DENSITY * velocity**2
        )

    deviations = [p["fit_deviation"] for p in result.rig_data["points"]]
    assert deviations == [*(near(fit(u[i]) / gradients[i] - 1) for i in (0, 1)), None]
    chart = page.chart("Pressure gradient")
    simulated = [[p.velocity_m_s for p in result.points], [p.gradient_pa_m for p in result.points]]
    assert np.array(chart.values(chart.symbols("#222222"), log=True)) == near(np.array(simulated), 0.01)
    assert np.array(chart.values(chart.symbols("#D55E00"), log=True)) == near(np.array([u, gradients]), 0.01)
    x, y = chart.values(chart.line("#0072B2"), log=True)
    assert y == near(fit(x), 0.01)
    assert {"Ergun (1952)", "Inayat et al. (2016)"} <= {text["text"] for text in chart.texts}


def test_sweeps_without_an_answer_have_a_page(permea):
    sweep(permea, foam(), status=3, velocity="0.01,0.02m/s", max_steps=5, out="out", **PERIODIC)
    page = Report(permea.folder / "out")
    assert [numbers(alarm) for (alarm,) in page.alarms] == [[2, 2]] and page.grades["Solver"] == "bad"
    blocked = foam()
    blocked[3] = False
    sweep(permea, blocked, **with_rig(permea, CLEAN, out="out"))
    page = Report(permea.folder / "out")
    assert page.grades["Solver"] == "good" and not page.alarms and "Fit" not in page.grades
    assert [figure for _, figure, _ in page.headlines] == ["0"]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffLuft bei 2 m/s, 1 bar\r\n;\r\nGeschwindigkeit [mm/s];Druckverlust in mbar\r\n"
        "0;0\r\n1;0,0025\r\n4;0,015\r\n",
        "run\tdp error / Pa\tdp / Pa\tp_in (bar)\tU / (cm/s)\r"
        "a\t0.1\t0.25\t1\t0.1\r# noisy\rb\t0.1\t1.5\t1\t0.4",
        "run,U (m/s),dp (Pa)\n#1,0.001,0.25\n#leaked!,1,1\n#2,0.004,1.5\n",
        "VELOCITY_M_S,PRESSURE_DROP_PA\n1e-3,2.5E-1\n4e-3,1.5\n",
        f"U (m/s),dp (mm H2O)\n0.001,{0.25 / 9.80665}\n0.004,{1.5 / 9.80665}\n",
        "Pr\xfcfstand\nU;dp\nm/s;Pa\n0,001;0,25\n0,004;1,5\n".encode("cp1252"),
        f"Q (m³/h),dp/L (kPa/m)\n{3.6 * AREA},{0.25e-3 / LENGTH}\n{14.4 * AREA},{1.5e-3 / LENGTH}\n",
    ],
)
def test_files_as_users_save_them(permea, text):
    assert pairs(sweep(permea, foam(), **with_rig(permea, text))) == near([0.001, 0.25, 0.004, 1.5])


@settings(max_examples=12, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(["u", "U", "c", "m", "v_s", "Débit"]),
    st.sampled_from(["k", "M", "h", "dp", "p (mean)"]),
    st.sampled_from(["{} ({})", "{}[{}]", "{} {}", "{} / {}", "{} in {}", "{}_{}"]),
)
def test_a_name_is_never_part_of_the_unit(permea, flow, pressure, form):
    text = f"{form.format(flow, 'm/s')},mu (kg/m/s),{form.format(pressure, 'Pa')}\n0.5,1,7\n"
    closed = np.zeros((2, 2, 2), bool)
    assert pairs(sweep(permea, closed, **with_rig(permea, text))) == near([0.5, 7])


def test_the_rig_may_differ_in_size(permea):
    options = with_rig(
        permea, "Q (L/s),drop (Pa)\n2,30\n3,\nTotal,30\n", rig_length="50mm", rig_diameter="0.1m"
    )
    result = sweep(permea, foam(), **options)
    (point,) = result.rig_data["points"]
    assert (point["velocity_m_s"], point["gradient_pa_m"]) == near((0.8 / np.pi, 600))
    assert any("left out 2 row(s) of rig.csv" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("velocity,drop\n1,2\n", "no row of headings with the units"),
        ("U (m/s),dp (10^5 Pa)\n1,2\n", "no row of headings with the units"),
        ("U (m/s),dp (Pa)\n0,1,2,5\n", "line 2: there are 4 cells under 2 headings"),
        ("U (m/s);dp (Pa)\n1;1,250\n", "may mean 1250 or 1.25"),
        ("U (m/s),dp (Pa)\n1,2\n2,n/a\n", "line 3: 'n/a' under 'dp (Pa)' is not a number"),
        ("U (m/s),dp (Pa)\n1,2\n#DIV/0!,3\n", "line 3: '#DIV/0!' under 'U (m/s)' is not a number"),
        ("U (m/s),dp (Pa)\n1,2\n#N/A,3\n", "line 3: '#N/A'"),
        ("U (m/s),dp (Pa)\n1,-2\n", "not above 0"),
        ("U (m/s),p_in (Pa),p_out (Pa)\n1,3,2\n", "either 'p_in (Pa)' or 'p_out (Pa)'"),
        ("U (m/s),p_atm (kPa),dp\n1,101.3,2\n", "'dp' may be the pressure drop"),
        ("U (m/s),dp (Pa)\n", "no row with a flow"),
        pytest.param("U (m/s),dp (Pa)\n" + "1,2\n" * 2001, "more than 2000 points", id="long"),
        (CLEAN.encode("utf-16"), "UTF-16"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_solved(permea, text, cause):
    assert cause in permea.refusal(*command(permea, foam(), **with_rig(permea, text, out="out")))
    assert not (permea.folder / "out").exists()
