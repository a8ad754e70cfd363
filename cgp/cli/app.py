"""The `cgp` command."""

from cgp.cli import evolve, fairness, study
from push.plumbing.commands import entry_point, new_app
from pushgp.cli import export, folders, predict

app = new_app("Constrained and adaptive genetic programming on ordinary trees.")
app.command()(evolve.problems)
app.command()(evolve.check)
app.command()(evolve.evolve)
app.command()(evolve.ace)
app.command()(evolve.simplify)
app.command()(study.study)
app.command()(fairness.fairness)
app.command()(predict.predict)
app.command()(export.export)
app.command()(folders.resume)
app.command()(folders.report)

main = entry_point(app)
