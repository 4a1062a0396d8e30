"""Draws surfaces of the Q-criterion, coloured by the size of the vorticity, with ParaView.

permea run cases/taylor-green.ini --resolution 257 --duration 9 --fields vorticity,q_criterion \\
    --field-box 0:129,0:129,0:129 --out vortices
pvbatch docs/scripts/draw_vortices.py vortices/flow.pvd docs/validation/q-criterion.png
"""

import sys

from paraview import simple

LEVEL = 3.0


def main(field: str, picture: str) -> None:
    source = simple.OpenDataFile(field)
    view = simple.CreateRenderView(ViewSize=[900, 760], OrientationAxesVisibility=0)
    view.UseColorPaletteForBackground = 0
    view.Background = [1, 1, 1]
    surfaces = simple.Contour(Input=source, ContourBy=["POINTS", "q_criterion"], Isosurfaces=[LEVEL])
    shown = simple.Show(surfaces, view)
    simple.ColorBy(shown, ("POINTS", "vorticity", "Magnitude"))
    colours = simple.GetColorTransferFunction("vorticity")
    colours.ApplyPreset("Viridis (matplotlib)", True)
    colours.RescaleTransferFunction(0, 16)
    shown.SetScalarBarVisibility(view, True)
    legend = simple.GetScalarBar(colours, view)
    legend.TitleColor = legend.LabelColor = [0, 0, 0]
    legend.Title, legend.ComponentTitle, legend.RangeLabelFormat = "Vorticity", "", "%g"
    outline = simple.Show(simple.Outline(Input=source), view)
    outline.AmbientColor = outline.DiffuseColor = [0, 0, 0]
    simple.Render(view)
    view.CameraFocalPoint, view.CameraPosition, view.CameraViewUp = [0, 0, 0], [3, 1.7, 1.4], [0, 0, 1]
    simple.ResetCamera(view)
    simple.SaveScreenshot(picture, view)


if __name__ == "__main__":
    main(*sys.argv[1:])
