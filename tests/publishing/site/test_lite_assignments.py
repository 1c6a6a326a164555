"""The assignments on the site: a student's way through one, and what is never published."""

import json
import zipfile

import pandas as pd
from playwright.sync_api import expect

from publishing import project
from publishing.course import assignment_data, assignments, marker
from publishing.course.marker.scheme import schemes
from publishing.site import lite
from publishing.site.lite import coursework
from tests.publishing.course import made_up_students
from tests.publishing.site.browser_python import (
    PATIENCE,
    cell,
    from_files,
    new_reader,
    open_chapter,
    open_unrun,
    run_all,
    saved,
    set_source,
    settled,
    source,
    type_at_end,
)

FIRST = "assignment_1_quota"
ESSAY = "add a dd, x or m: 1 key must not harm my answer"
PUT_IN_STORAGE = """async ([site, record]) => {
    const opening = indexedDB.open(`JupyterLite Storage - ${new URL(site).pathname}/run/`, 5);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    await new Promise((done) => (opening.onsuccess = done));
    const writing = opening.result.transaction("files", "readwrite");
    writing.objectStore("files").put(record, record.path);
    await new Promise((done) => (writing.oncomplete = done));
    opening.result.close();
}"""


def solve(page, code, seed=17):
    set_source(page, "seed", coursework.SEED_CELL.replace("None", str(seed)))
    for number, text in enumerate(code.split("---"), start=1):
        set_source(page, f"starter-{number}", text)


def check_for_hand_in(page):
    """Press the button, and return its dialog once the notebook has run."""
    page.get_by_role("button", name="Download to hand in").click(timeout=PATIENCE)
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("button", name="Download")).to_be_enabled(timeout=PATIENCE)
    return dialog


def marked(page, folder):
    """Download from the open dialog, and mark the file."""
    with page.expect_download() as download:
        page.get_by_role("dialog").get_by_role("button", name="Download").click()
    download.value.save_as(folder / "in" / download.value.suggested_filename)
    (folder / "roster.csv").write_text("id,name,seed\n007,Ann Other,17\n008,Zoe Example,18\n")
    marker.run(folder / "roster.csv", folder / "in", folder)
    return pd.read_csv(next(folder.glob("*/gradebook.csv")), keep_default_na=False).iloc[0]


def test_from_the_guide_through_a_closed_tab_and_a_second_computer_to_a_mark(
    browser, site, tmp_path
):
    code = made_up_students.CODE[made_up_students.QUOTA]
    with new_reader(browser, site) as page:
        page.goto(f"{site}/book/teaching.html")
        page.get_by_role("link", name="Assignment 1", exact=True).click()
        settled(page)
        for seed, says in [("None", "ValueError: Set SEED"), ("999999", "for seed 999999")]:
            solve(page, "", seed)
            expect(check_for_hand_in(page)).to_contain_text(says)
            page.get_by_role("button", name="Keep working").click()

        # The answers on screen are now stale: Question 1 was mended after it had been run.
        solve(page, code.replace("N = 160", "N = 80"))
        run_all(page)
        solve(page, code)
        cell(page, "starter-7").get_by_role("emphasis").dblclick()
        page.keyboard.type(ESSAY)
        cell(page, "question-7").dblclick()
        page.keyboard.type(ESSAY)
        expect(page.locator(".jp-Toolbar select, [data-command^='notebook:move']")).to_have_count(0)
        saved(page)
        again = page.context.new_page()
        page.close()
        open_unrun(again, site, FIRST)
        assert source(again, "starter-7") == ESSAY and ESSAY not in source(again, "question-7")
        with again.expect_download() as download:
            from_files(again, "Download a copy")
        download.value.save_as(tmp_path / "copy.ipynb")

    with new_reader(browser, site) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        open_chapter(page, site, FIRST)
        with page.expect_file_chooser() as chooser:
            from_files(page, "Open a downloaded copy")
        chooser.value.set_files(tmp_path / "copy.ipynb")
        expect(page.locator("#reader")).to_contain_text("Opened copy.ipynb")
        type_at_end(
            page,
            "starter-6",
            "answers['6b'] = None\nopen('my work.bin', 'wb').write(bytes(range(256)))\n1 / 0",
        )
        expect(check_for_hand_in(page).locator("li")).to_have_text(
            [
                "Question 6: a cell failed with ZeroDivisionError: division by zero",
                "Question 6: there is no answer to 6b.",
                "Question 8: nothing is written.",
            ]
        )
        page.get_by_label("Your student id").fill("007")
        row = marked(page, tmp_path)
        expect(check_for_hand_in(page).get_by_label("Your student id")).to_have_value("007")
        page.keyboard.press("Escape")

        files = {
            "my work.bin": bytes(range(256)),
            "pool.csv": assignment_data.files(17)["pool.csv"],
        }
        for name, content in files.items():
            with page.expect_download() as download:
                from_files(page, name)
            assert download.value.path().read_bytes() == content
            page.keyboard.press("Escape")
        page.get_by_role("link", name="Back to the book").click()
        expect(page.get_by_role("link", name="Assignment 1", exact=True)).to_be_in_viewport()

    worth = assignments.marks(project.read(assignments.sources()[0]))
    assert float(row["numerical"]) == 60 - worth["6b"] and "seed alone" not in row["check"]
    assert ESSAY in (tmp_path / "1_quota" / "question-7.html").read_text("utf-8")


def test_two_tabs_and_a_slow_computer_lose_nothing(browser, site):
    with new_reader(browser, site) as older:
        older.context.route("**/pyodide.mjs", lambda route: route.abort())  # it is not needed
        open_unrun(older, site, FIRST)
        older.context.new_cdp_session(older).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        cell(older, "starter-7").get_by_role("emphasis").click()
        for word in ESSAY.split():
            older.keyboard.type(f"{word} ")
            older.keyboard.press("Control+s")
        saved(older)
        expect(older.locator(".jp-Dialog")).to_have_count(0)

        newer = older.context.new_page()
        open_unrun(newer, site, FIRST)
        expect(older.get_by_role("dialog")).to_contain_text("open in another tab")
        type_at_end(newer, "starter-1", "# from the second tab")
        saved(newer)
        set_source(older, "starter-1", "# a late change in the first")
        older.get_by_role("button", name="Carry on here instead").click()
        expect(newer.get_by_role("dialog")).to_contain_text("another tab", timeout=PATIENCE)
        assert source(older, "starter-1").endswith("# from the second tab")
        assert source(older, "starter-7").strip() == ESSAY


def test_a_copy_that_the_last_release_stored_and_renamed_is_handed_in(browser, site, tmp_path):
    record = json.loads((project.ROOT / "tests/files/released/browser-record.json").read_bytes())
    cells = {each["id"]: each for each in record["content"]["cells"]}
    cells["seed"]["source"] = cells["seed"]["source"].replace("None", "17")
    for number, code in enumerate(made_up_students.CODE[made_up_students.QUOTA].split("---"), 1):
        cells[f"starter-{number}"]["source"] = code
    cells["starter-7"]["source"] = cells["starter-8"]["source"] = ESSAY
    with new_reader(browser, site) as page:
        page.goto(f"{site}/book/committee.html")
        for name in [record["name"], "007 Ann.ipynb"]:
            page.evaluate(PUT_IN_STORAGE, [site, record | {"name": name, "path": name}])
        open_unrun(page, site, FIRST)
        assert source(page, "starter-7") == ESSAY
        from_files(page, "007 Ann.ipynb")
        page.wait_for_url("**Ann.ipynb")
        expect(check_for_hand_in(page)).to_contain_text("Every part has an answer.")
        page.get_by_label("Your student id").fill("Ann Other")
        assert float(marked(page, tmp_path)["numerical"]) == 60


def test_the_site_holds_each_seeds_data_and_nothing_beside_it(site_folder):
    seeds = site_folder / lite.FOLDER / "seeds"
    assert {f"{seed}.zip" for seed in range(1, 301)} <= {path.name for path in seeds.iterdir()}
    with zipfile.ZipFile(seeds / "300.zip") as archive:
        assert {n: archive.read(n) for n in archive.namelist()} == assignment_data.files(300)


def test_jupyterlite_holds_no_solution_rubric_slip_or_generator(site_folder):
    secrets = {"np.random.default_rng([number, seed])"}
    for assignment in assignments.sources():
        for each in project.read(assignment).cells:
            if "solution" in project.tags(each):
                lines = each.source.splitlines()
                secrets |= {
                    x for x in lines if 'answers["' in x or x.startswith(("> ", "| 7", "| 8"))
                }
    secrets |= {s.says for x in schemes().values() for q in x.numerical for s in q.slips if s.says}
    assert len(secrets) > 100

    folder = site_folder / lite.FOLDER
    texts = []
    for path in [*folder.glob("files/**/*.*"), *folder.glob("api/**/*.json")]:
        text = path.read_text("utf-8")
        if path.name.startswith("assignment_"):
            copy = json.loads(text)
            assert "answers" not in copy["metadata"]
            assert not any(each.get("outputs") for each in copy["cells"])
            text = "\n".join("".join(each["source"]) for each in copy["cells"])
        texts.append(text)
    (wheel,) = folder.glob("wheels/*/fairnb-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        texts += [archive.read(name).decode("utf-8", "replace") for name in archive.namelist()]
    assert sum("## Question 8" in text for text in texts) == len(schemes())
    assert [secret for secret in secrets if any(secret in text for text in texts)] == []
    assert not [*folder.rglob("answers.csv"), *folder.rglob("slips.toml")]
