"""The commands for instructors."""

from pathlib import Path
from typing import Annotated

import typer

LESSONS = typer.Option("--lesson", help="Grade this lesson, such as 04, and no other. Repeatable.")
WEIGHTS = typer.Option(help="A TOML file of points, with lines such as `is-stuck = 2`.")
SEED = typer.Option(help="For the checks' inputs. By default one is drawn, and kept.")
SCALE = typer.Option(help="Scale totals to that column's points. By default, if it has any.")


def grade(
    submissions: Annotated[Path, typer.Argument(help="A notebook, a folder or a zip.")],
    out: Annotated[Path, typer.Option(help="The folder for marks and feedback.")] = Path("marks"),
    lesson: Annotated[list[str] | None, LESSONS] = None,
    weights: Annotated[Path | None, WEIGHTS] = None,
    seed: Annotated[int | None, SEED] = None,
    sheet: Annotated[Path | None, typer.Option(help="Your LMS's gradebook, to fill in.")] = None,
    column: Annotated[str | None, typer.Option(help="The column of --sheet to fill.")] = None,
    scale: Annotated[bool | None, SCALE] = None,
    timeout: Annotated[float, typer.Option(min=1, max=3600, help="Seconds for one check.")] = 45,
    jobs: Annotated[int | None, typer.Option(min=1, help="Notebooks at a time.")] = None,
    portable: Annotated[
        bool, typer.Option("--portable", help="Use ordinary kernels: only basic containment.")
    ] = False,
    dask: Annotated[str | None, typer.Option(help="The address of a Dask scheduler.")] = None,
    gradescope: Annotated[
        Path | None, typer.Option(help="Grade as one student, and write this results.json.")
    ] = None,
) -> None:
    """For instructors: grade a class, and write a gradebook and feedback."""
    from reactkit.grading.grade import Options, grade

    options = Options(
        lessons=lesson or (),
        weights=weights,
        seed=seed,
        sheet=sheet,
        column=column,
        scale=scale,
        timeout=timeout,
        jobs=jobs,
        portable=portable,
        dask=dask,
        gradescope=gradescope,
    )
    try:
        grade(submissions, out, options)
    except KeyboardInterrupt:
        typer.echo("Stopped. Run the same command to go on from here.", err=True)
        raise typer.Exit(130) from None


def sample_class(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("sample-class"),
    lesson: Annotated[str, typer.Option(help="The lesson that they hand in.")] = "08",
) -> None:
    """For instructors: make a class of fictional students, to try `grade` on."""
    from reactkit.grading.lessons import lessons_named
    from reactkit.grading.sample import write_sample

    write_sample(folder, *lessons_named([lesson]))
    typer.echo(f"Wrote class.zip and gradebook.csv in {folder}.")


def autograder(
    lesson: Annotated[list[str], LESSONS],
    out: Annotated[Path, typer.Option(help="The zip to write.")] = Path("autograder.zip"),
    weights: Annotated[Path | None, WEIGHTS] = None,
    seed: Annotated[int | None, SEED] = None,
) -> None:
    """For instructors: make an autograder zip for Gradescope."""
    from reactkit.grading.gradescope import write_autograder

    write_autograder(out, lesson, seed, weights)
    typer.echo(f"Wrote {out}. It holds the seed, so keep it from students.")
