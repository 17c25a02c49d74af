"""The guided simplifier."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from converters.errors import InputError
from converters.extras import require
from knowns.commands import arguments as a
from knowns.console import list_problems, progress, say, say_json, table, warn

app = Typer(
    help="Train and run a simplifier that is told when, how and for whom.", no_args_is_help=True, rich_markup_mode=None
)

Corpora = Annotated[list[Path], Argument(metavar="CORPUS...", help="Pairs with references to learn from.")]
Seed = Annotated[int, Option(help="The seed of everything random.")]
ModelFolder = Annotated[str, Option("--model", help="A folder from `knowns simplifier train`, or any encoder-decoder.")]


@app.command()
def align(
    level: Annotated[
        list[str],
        Option(
            metavar="GRADE=DIR",
            help="A folder of articles. Repeat it, hardest first; numbered grades are put in order.",
        ),
    ],
    output: a.Output,
) -> None:
    """Align articles at several reading levels into a corpus. Articles pair up by file name.

    Beside OUT.jsonl go OUT.train.jsonl, OUT.valid.jsonl and OUT.test.jsonl, split by article.
    """
    from converters.io.files import write_json_lines
    from ml_backend.simplifier.articles import align_article, article_files, article_split

    if not all("=" in text for text in level):
        raise InputError("Write each level as GRADE=DIR, such as --level elementary=articles/easy")
    articles = article_files({grade: Path(folder) for grade, _, folder in (text.partition("=") for text in level)})
    rows, problems = [], []
    with progress("Aligning", len(articles)) as report:
        for done, (name, files) in enumerate(articles.items(), start=1):
            try:
                if len(files) < 2:
                    raise InputError("it is at only one level")
                rows += [
                    pair.plain() | {"article": name, "split": article_split(name)}
                    for pair in align_article(name, files)
                ]
            except InputError as error:
                problems.append(f"{name}: {error}")
            report(done)
    list_problems(problems)
    if not rows:
        raise InputError("Nothing could be aligned. The levels' folders must hold text files of the same names.")
    write_json_lines(output, rows)
    for split in ("train", "valid", "test"):
        path, part = output.with_suffix(f".{split}.jsonl"), [row for row in rows if row["split"] == split]
        write_json_lines(path, part)
        if not part:
            warn(f"{path} is empty: with so few articles, none fell to {split}. Add more, or move some pairs there.")
    say(f"Wrote {len(rows)} pairs from {len(articles) - len(problems)} articles to {output}")


@app.command()
def classify(
    corpora: Corpora,
    test: Annotated[Path, Option(metavar="CORPUS", help="Pairs to score on.")],
    classifier: Annotated[list[str] | None, Option(help="sif or contextual. By default, both.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A model's folder, to keep the classifiers in for `run`.")
    ] = None,
    seed: Seed = 0,
    as_json: a.AsJson = False,
) -> None:
    """Train binary, three-way and four-way operation classifiers, and score them beside two baselines."""
    require("backend")
    from converters.io.corpus import read_corpus
    from ml_backend.simplifier.classifiers import KINDS, train_and_score

    pairs = [pair for corpus in corpora for pair in read_corpus(corpus)]
    scores = train_and_score(pairs, read_corpus(test), classifier or list(KINDS), seed, output)
    if as_json:
        say_json([asdict(found) for found in scores])
        return
    table(
        ("Task", "Classifier", "Accuracy", "F1", "Precision", "Recall"),
        ((s.task, s.classifier, s.accuracy, s.f1, s.precision, s.recall) for s in scores),
    )
    for found in scores:
        if found.classifier in KINDS:
            table(
                (f"{found.task}, {found.classifier}: true ↓ predicted →", *found.confusion),
                ((true, *row.values()) for true, row in found.confusion.items()),
            )


@app.command()
def train(
    corpora: Corpora,
    output: a.Output,
    valid: Annotated[
        Path | None, Option(metavar="CORPUS", help="Pairs to select by. By default, some are held out.")
    ] = None,
    base: Annotated[str, Option("--base", "--model", help="The pretrained encoder-decoder.")] = "google-t5/t5-small",
    guidance: Annotated[
        str,
        Option(
            help=(
                "none, tokens, encoder, decoder, both, mixed (grade in the encoder, "
                "operation in the decoder) or controls."
            )
        ),
    ] = "tokens",
    skip_identical: Annotated[
        bool, Option("--skip-identical", help="Leave out pairs whose two sides are the same.")
    ] = False,
    epochs: Annotated[float, Option(min=0.001)] = 3.0,
    batch_size: Annotated[int, Option(min=1)] = 16,
    learning_rate: Annotated[float, Option(min=0)] = 1e-3,
    dropout: Annotated[float, Option(min=0, max=0.9, help="0 is faster, and enough for one epoch.")] = 0.1,
    checkpoints: Annotated[int, Option(min=1, help="How often in the run to validate and save.")] = 5,
    seed: Seed = 0,
    device: a.Device = "auto",
) -> None:
    """Fine-tune a simplifier, and keep the checkpoint with the best SARI. Run it again to resume."""
    require("backend")
    from converters.io.corpus import read_corpus
    from ml_backend.simplifier import training
    from ml_backend.simplifier.examples import held_out

    pairs = [pair for corpus in corpora for pair in read_corpus(corpus)]
    pairs, checks = (pairs, read_corpus(valid)) if valid else held_out(pairs)
    recipe = training.Recipe(
        base, guidance, skip_identical, epochs, batch_size, learning_rate, checkpoints, seed, device, dropout
    )
    with progress("Training") as report:
        trained = training.train(pairs, checks, output, recipe, report)
    list_problems(trained.problems)
    say(f"Trained on {trained.examples} pairs; validation SARI is {trained.sari:.2f}. Use it with: --model {output}")


@app.command()
def tune(
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="Validation pairs with references.")],
    model: ModelFolder,
    min_bleu: Annotated[float, Option(help="Take no setting whose BLEU is lower.")] = 0,
    device: a.Device = "auto",
) -> None:
    """Search for the control ratios and operation with the best SARI, and make them the model's defaults."""
    require("backend")
    from converters.io.corpus import read_corpus
    from ml_backend.simplifier.tuning import tune as search

    with progress("Trying settings") as report:
        guidance, scores = search(Path(model), read_corpus(corpus), min_bleu, device, report)
    say(f"{guidance.operation}, {guidance.controls}: SARI {scores['sari']:.2f}, BLEU {scores['bleu']:.2f}")


@app.command()
def run(
    model: ModelFolder,
    output: a.Output,
    corpus: a.Corpus = None,
    complex_file: a.Complex = None,
    grade: Annotated[str | None, Option(help="The target grade, in place of each pair's own.")] = None,
    operation: Annotated[
        str,
        Option(help="given (each pair's own, or the model's default), predicted, or one for all: elaboration, split…"),
    ] = "given",
    stages: Annotated[
        int, Option(min=1, max=2, help="With 2, a classifier picks what to simplify, and the rest is copied.")
    ] = 1,
    controls: Annotated[
        str | None, Option(help="Five ratios, such as 'W_1.05 C_0.95 L_0.75 WR_0.75 DTD_0.75'.")
    ] = None,
    beams: Annotated[int | None, Option(min=1, help="The width of the beam search.")] = None,
    prompt: a.Prompt = None,
    device: a.Device = "auto",
) -> None:
    """Simplify a corpus. The result is a corpus too, for `score`, `explain` or `init`."""
    pairs = a.pairs_from(corpus, complex_file, None, None)
    require("backend")
    from converters.io.files import write_json_lines
    from ml_backend.simplifier.running import Request, simplify

    with progress("Simplifying", len(pairs)) as report:
        rows = list(simplify(model, pairs, Request(grade, operation, stages, controls, beams, prompt, device), report))
    write_json_lines(output, rows)
    list_problems([f"pair {row['id']}: {row['problem']}" for row in rows if "problem" in row], output)
    say(f"Wrote {len(rows)} rows to {output}")
