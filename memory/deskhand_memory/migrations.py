"""The database's schema, one numbered step at a time. A released step is never edited."""

from sqlite_utils import Database, Migrations

migrations = Migrations("deskhand")


@migrations()
def m001_tasks_lessons_and_runs(db: Database) -> None:
    for statement in (
        "create table lessons (id integer primary key autoincrement, task text not null, started text not null,"
        " finished text, start text not null)",
        "create table moments (lesson integer not null references lessons on delete cascade,"
        " position integer not null, body text not null, primary key (lesson, position))",
        "create table pictures (lesson integer not null references lessons on delete cascade,"
        " name text not null, png blob not null, primary key (lesson, name))",
        "create table tasks (name text not null, version integer not null, saved text not null, body text not null,"
        " lesson integer references lessons on delete set null, primary key (name, version))",
        "create table runs (id integer primary key autoincrement, task text not null, version integer not null,"
        " started text not null, status text not null, owner text not null, body text not null)",
        "create index runs_by_task on runs (task, id)",
    ):
        db.execute(statement)
