"""A drawn form that keeps what was saved in it, for lessons that type from files."""

from support.fakes.fake_desktop import teach
from support.fakes.paper import Paper, button, entry, text
from support.fakes.paper_forms import clicks


def ledger(*labels):
    def save(app):
        app.log.append([app.fields.get(label, "") for label in labels])
        app.fields.clear()
        app.said = f"Saved as entry {700 + len(app.log)}"

    def page(app):
        lines = [(text(one, 20, 60 + 40 * n), entry(one, 150, 60 + 40 * n)) for n, one in enumerate(labels)]
        return [*(part for line in lines for part in line), button("Save", 150, 380, lambda: save(app))]

    return Paper(page)


def entering(app, labels, *records):
    def typing(record):
        return [
            one for label, value in zip(labels, record, strict=True) for one in (*clicks(app, label), ("type", value))
        ]

    return [one for record in records for one in (*typing(record), *clicks(app, "Save"))]


def taught(said, labels, *records, **options):
    app = ledger(*labels)
    return teach(app, said, *entering(app, labels, *records), **options)
