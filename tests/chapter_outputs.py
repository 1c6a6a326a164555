"""Hold a fresh run of a chapter, with live sliders and its solutions, to the stored one."""


def text(cell):
    """What a cell prints, and its tables."""
    parts = [
        output.get("text") or output["data"]["text/plain"]
        for output in cell["outputs"]
        if "text" in output or "<table" in "".join(output.get("data", {}).get("text/html", ""))
    ]
    return "".join(map("".join, parts)).split()


def assert_as_stored(fresh, stored, unlike=()):
    """No cell failed or warned, each printed what is stored, and each solution was right."""
    before = {cell.id: cell for cell in stored.cells}
    for cell in fresh["cells"]:
        if cell["cell_type"] == "code":
            faults = [o for o in cell["outputs"] if "ename" in o or o.get("name") == "stderr"]
            assert cell["execution_count"] and faults == [], cell["id"]
            if before[cell["id"]].cell_type == "markdown":
                assert "Right." in text(cell), cell["id"]
            elif cell["id"] not in unlike:
                assert text(cell) == text(before[cell["id"]]), cell["id"]
