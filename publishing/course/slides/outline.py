"""The rules that turn a chapter into slides, and its prose into speaker notes."""

import math
import re
from dataclasses import dataclass, field
from itertools import dropwhile, pairwise, takewhile

from nbformat import NotebookNode

from publishing import project, solutions
from publishing.course.slides import text

PREDICT, TRY_IT = "> **Predict.**", "> **Try it.**"
LESSONS, LIMITS = "What we learned", "What we did not show"
# A long exercise may go on in further cells, under smaller headings or none.
HEADING = re.compile(r"#{2,3} ")
ABOUT_CODE = re.compile(r'<span class="about-code">.*?</span>', re.DOTALL)
NEEDS_CODE = "Work this out in the chapter's notebook."
SLIDE_CHARACTERS = 620

# A chapter in reading order: blocks of Markdown, and whole cells for code and for tagged text.
Part = str | NotebookNode


@dataclass
class Slide:
    """One slide. Its words are Markdown, and `shows` is a code cell whose outputs it displays."""

    title: str
    text: str = ""
    caption: str = ""
    shows: NotebookNode | None = None
    choices: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def slides(chapter: NotebookNode) -> list[Slide]:
    """Give a chapter's slides, after the cover."""
    kept = [cell for cell in chapter.cells if "about-code" not in project.tags(cell)]
    opening, *cells = [NotebookNode(cell, source=ABOUT_CODE.sub("", cell.source)) for cell in kept]
    parts = [(cell, part) for cell in cells for part in _parts(cell)]
    flow = [part for _, part in parts]
    result = _opening(opening)
    for number, (cell, part) in enumerate(parts):
        if isinstance(part, str):
            if part.startswith(PREDICT):
                result.append(_prediction(cell, part, cells))
        elif is_slider(cell) or "slide" in project.tags(cell):
            result.append(_exhibit(cell, flow[:number], flow[number + 1 :]))
    for slide, answer in pairwise(result):
        if slide.title == "Predict":
            slide.notes += answer.notes
    return result + _lessons(flow) + _exercises(kept)


def is_slider(cell: NotebookNode) -> bool:
    """Say whether a cell shows a slider or a live picture."""
    pages = [output.get("data", {}).get("text/html", "") for output in cell.get("outputs", [])]
    return "picture" in cell.metadata or any("fairnb-explore" in page for page in pages)


def _parts(cell: NotebookNode) -> list[Part]:
    if cell.cell_type == "code":
        return [cell]
    if "slide" in project.tags(cell):
        asking = [block for block in text.blocks(cell.source) if block.startswith(PREDICT)]
        return [cell, *asking]
    return list(text.blocks(cell.source))


def _is_code(part: Part) -> bool:
    return not isinstance(part, str) and part.cell_type == "code"


def _prose(parts: list[Part]) -> list[str]:
    """The prose that comes next, past any code, as far as a heading or anything else shown."""

    def goes_on(part: Part) -> bool:
        if isinstance(part, str):
            return not part.startswith(("#", PREDICT))
        return _is_code(part) and not part.outputs

    run = takewhile(goes_on, dropwhile(_is_code, parts))
    return [part for part in run if isinstance(part, str)]


def _opening(cell: NotebookNode) -> list[Slide]:
    """Give slides to the question, to the first list, which is the objectives, and to notes."""
    blocks = text.blocks(cell.source)[1:]
    listed = next(i for i, block in enumerate(blocks) if block.startswith("> **In this"))
    # The question is in bold. What follows it may give the answer away.
    asked = next(i + 1 for i, block in enumerate(blocks) if "?**" in block)
    result = [
        Slide("The question", "\n\n".join(blocks[:asked]), notes=blocks[asked:listed]),
        Slide("What you need to know", cell.metadata.get("slide_text", "")),
        Slide("Objectives", re.sub(r"^.*", "You will", text.unquoted(blocks[listed]))),
    ]
    caution = "\n\n".join(text.unquoted(b) for b in blocks[listed + 1 :] if b.startswith(">"))
    title = cell.metadata.get("slide_title", "Before we start")
    result.append(Slide(title, cell.metadata.get("slide_caption", caution), notes=[caution]))
    return [slide for slide in result if slide.text]


def _lessons(flow: list[Part]) -> list[Slide]:
    """Share the conclusions evenly among as few slides as will hold them."""
    learned, limits = (_prose(flow[flow.index(f"## {name}") + 1 :]) for name in (LESSONS, LIMITS))
    points = text.blocks("\n\n".join(learned), split_lists=True)
    each = math.ceil(len(points) / math.ceil(len("".join(points)) / SLIDE_CHARACTERS))
    pages = ["\n".join(points[first : first + each]) for first in range(0, len(points), each)]
    return [Slide(LESSONS, page, notes=text.spoken(limits)) for page in pages]


def _exhibit(cell: NotebookNode, before: list[Part], after: list[Part]) -> Slide:
    title = cell.metadata.get("caption") or cell.metadata.get("slide_title", "Try it")
    slide = Slide(title.removesuffix("."), caption=cell.metadata.get("slide_caption", ""))
    earlier = list(takewhile(lambda part: isinstance(part, str), before[::-1]))
    if cell.cell_type == "code":
        slide.shows = cell
        # The last paragraph leads in, unless it is the only one and reads out something else.
        notes = _prose(earlier[:-1])[:1]
    else:
        slide.text = cell.metadata.get("slide_text", cell.source)
        notes = [block for block in text.blocks(cell.source) if block not in slide.text]
    for block in _prose(after):
        if block.startswith(TRY_IT):
            # The numbers stay, since the answer in the notes goes by them.
            slide.questions += text.blocks(text.unquoted(block, TRY_IT), split_lists=True)
        elif not block.startswith(">"):
            notes.append(block)
    notes = [cell.metadata.slide_notes] if "slide_notes" in cell.metadata else notes
    slide.notes = text.spoken(notes) or text.spoken(_prose(earlier)[:1])
    return slide


def _prediction(cell: NotebookNode, note: str, cells: list[NotebookNode]) -> Slide:
    # The caption and words of a cell that is itself a slide belong to that slide.
    own = {} if "slide" in project.tags(cell) else cell.metadata
    question = own.get("slide_text", text.unquoted(note, PREDICT))
    slide = Slide("Predict", question, own.get("slide_caption", ""), _shown_with(cell, cells))
    if predict := cell.metadata.get("predict"):
        slide.choices, slide.notes = predict.choices, [f"**Answer: {predict.right}.**"]
    return slide


def _shown_with(cell: NotebookNode, cells: list[NotebookNode]) -> NotebookNode | None:
    """The table or figure that a question is about."""
    name = cell.metadata.get("slide_shows")
    return {each.id: each for each in cells}[name] if name else None


def _exercises(cells: list[NotebookNode]) -> list[Slide]:
    """Show each exercise that is short and names no code. The rest are left to the notebook."""
    shown = []
    for number, cell in enumerate(cells):
        if "exercise" not in project.tags(cell) or not HEADING.match(cell.source):
            continue
        heading, *prompt = text.blocks(cell.source)
        title, words = heading.lstrip("# "), cell.metadata.get("slide_text", "\n\n".join(prompt))
        rest = list(takewhile(lambda each: not HEADING.match(each.source), cells[number + 1 :]))
        if "`" in words or len(words) > SLIDE_CHARACTERS or _tagged(rest, "exercise"):
            continue
        by_hand = _tagged(rest, "by-hand") or not _tagged(rest, "starter")
        caption = cell.metadata.get("slide_caption", "" if by_hand else NEEDS_CODE)
        notes = _solution(title.split()[1], _tagged(rest, "solution"))
        shown.append(Slide(title, words, caption, _shown_with(cell, cells), notes=notes))
    return shown


def _tagged(cells: list[NotebookNode], tag: str) -> list[NotebookNode]:
    return [cell for cell in cells if tag in project.tags(cell)]


def _solution(exercise: str, cells: list[NotebookNode]) -> list[str]:
    """The answer that `check` accepts, and the discussion."""
    folds = [re.search(r"Discussion</summary>(.*)</details>", c.source, re.DOTALL) for c in cells]
    return [
        f"**Answer: {solutions.answer(exercise)}.**",
        *(fold[1].strip() for fold in folds if fold),
    ]
