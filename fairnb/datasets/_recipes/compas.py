"""ProPublica's COMPAS scores for the risk of violence, coded as in the debiasing preprint."""

from pathlib import Path

import pandas as pd

from fairnb.datasets._recipes.sample import Sample, Tables, check_columns, relabel
from fairnb.datasets._recipes.summaries import Roles, summarise

SEX = {"Male": "Men", "Female": "Women"}
RACE = {
    "African-American": "African-American",
    "African-Am": "African-American",
    "Caucasian": "Other",
    "Asian": "Other",
}
RACE_STEP = "African-American, Caucasian or Asian"
BY_SEX = Roles("score", "sex", "race", adverse=True)
BY_RACE = Roles("score", "race", "sex", adverse=True)  # which the preprint names as visible


def read(path: Path) -> Sample:
    """A row an assessment: score, sex, race, and a number that tells people apart."""
    labels = ["DisplayText", "Sex_Code_Text", "Ethnic_Code_Text", "Person_ID"]
    raw = check_columns(pd.read_csv(path), path, labels=labels, numbers=["RawScore"])
    sample = (
        Sample("Scores in the file, three to an assessment", raw)
        .keep("Score for the risk of violence", raw["DisplayText"] == "Risk of Violence")
        .keep(RACE_STEP, raw["Ethnic_Code_Text"].isin(RACE))
    )
    rows = sample.rows
    return sample.tidy(
        score=rows["RawScore"],
        sex=relabel(rows["Sex_Code_Text"], SEX),
        race=relabel(rows["Ethnic_Code_Text"], RACE),
        person=rows.groupby("Person_ID").ngroup(),
    )


def quota_on_sex(sample: Sample) -> Tables:
    """The adjustment that the preprint describes, with intervals by person too."""
    by_person = BY_SEX.audit(sample.rows).intervals("person", progress=False)
    return summarise(sample, BY_SEX) | {"by_person": by_person}
