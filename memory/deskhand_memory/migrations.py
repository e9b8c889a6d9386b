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


@migrations()
def m002_memories_versions_and_batches(db: Database) -> None:
    for statement in (
        "alter table tasks add column change text not null default 'taught'",
        "alter table tasks add column parent integer",
        "update tasks set parent = nullif(version - 1, 0)",
        "create table batches (id integer primary key autoincrement, task text not null, file text not null,"
        " results text not null, started text not null)",
        "alter table runs add column batch integer",
        "alter table runs add column batch_row text",
        "alter table runs add column remembered integer not null default 0",
        "create index runs_by_batch on runs (batch) where batch is not null",
        "create index runs_to_remember on runs (id) where remembered = 0",
        "create table looks (task text not null, mark text not null, body text not null, primary key (task, mark))",
        "create table settings (name text primary key, value text not null)",
        "create table meanings (id integer primary key autoincrement, text text not null unique, vector blob)",
        "create index meanings_to_embed on meanings (id) where vector is null",
        "create table memories (id integer primary key autoincrement, kind text not null, subject text not null,"
        " value text not null, text text not null, created text not null, task text, run integer,"
        " meaning integer not null references meanings)",
        "create index memories_by_subject on memories (kind, subject)",
        "create index memories_by_meaning on memories (meaning, created)",
        "create index memories_by_run on memories (run) where run is not null",
        "create virtual table words using fts5"
        " (text, content=memories, content_rowid=id, tokenize='porter unicode61 remove_diacritics 2')",
        "create trigger memory_added after insert on memories"
        " begin insert into words (rowid, text) values (new.id, new.text); end",
        "create trigger memory_deleted after delete on memories"
        " begin insert into words (words, rowid, text) values ('delete', old.id, old.text);"
        " delete from meanings where id = old.meaning"
        " and not exists (select 1 from memories where meaning = old.meaning); end",
        # The epoch changes whenever a vector is deleted, which marks every index built before then as stale.
        "create table embedding (model text not null, epoch integer not null)",
        "insert into embedding values ('', random())",
        "create trigger meaning_deleted after delete on meanings when old.vector is not null"
        " begin update embedding set epoch = random(); end",
    ):
        db.execute(statement)


@migrations()
def m003_schedules_notices_and_applications(db: Database) -> None:
    for statement in (
        "create table schedules (id integer primary key autoincrement, task text not null, due real not null,"
        " paused text not null, body text not null)",
        "alter table runs add column schedule integer",
        "alter table runs add column due real",
        "create unique index runs_by_schedule on runs (schedule, due) where schedule is not null",
        "create index runs_unfinished on runs (id) where status in ('queued', 'running', 'waiting')",
        "create table notices (id integer primary key autoincrement, created text not null, kind text not null,"
        " message text not null, run integer not null references runs on delete cascade,"
        " seen integer not null default 0)",
        "create index notices_by_run on notices (run)",
        "create table applications (name text primary key collate nocase, body text not null)",
    ):
        db.execute(statement)


@migrations()
def m004_tasks_with_locators(db: Database) -> None:
    """Move each task's body to `former_body`, which is kept. The application rebuilds `body` from it."""
    for statement in (
        "alter table tasks add column former_body text",
        "update tasks set former_body = body, body = ''",
        "create index tasks_to_upgrade on tasks (name) where body = ''",
        "drop table looks",  # it was only a cache
    ):
        db.execute(statement)


@migrations()
def m005_arrivals(db: Database) -> None:
    """Add the marks by which a trigger knows the files, runs and calls that it has dealt with."""
    db.execute(
        "create table arrivals (schedule integer not null references schedules on delete cascade,"
        " mark text not null, primary key (schedule, mark)) without rowid"
    )


@migrations()
def m006_task_notes(db: Database) -> None:
    """Add what is remembered about a task beside its versions."""
    db.execute("create table task_notes (task text primary key, body text not null)")


@migrations()
def m007_housekeeping(db: Database) -> None:
    """Let a notice be about no run, note the size of each run's pictures, and mark each change to a task's runs."""
    counted = "insert into run_changes values ({}.task, random()) on conflict do update set mark = excluded.mark;"
    for statement in (
        "alter table notices rename to former_notices",
        "create table notices (id integer primary key autoincrement, created text not null, kind text not null,"
        " message text not null, run integer references runs on delete cascade, seen integer not null default 0)",
        "insert into notices select id, created, kind, message, run, seen from former_notices",
        "drop table former_notices",
        "create index notices_by_run on notices (run)",
        "create table run_pictures (run integer primary key references runs on delete cascade, bytes integer not null,"
        " started text not null, schedule integer, is_done integer not null)",
        "create index runs_of_schedule on runs (schedule, id) where schedule is not null",
        "create table run_changes (task text primary key, mark integer not null) without rowid",
        f"create trigger run_added after insert on runs begin {counted.format('new')} end",
        f"create trigger run_deleted after delete on runs begin {counted.format('old')} end",
        "create trigger run_changed after update of task, status, body on runs"
        f" begin {counted.format('old')} {counted.format('new')} delete from run_pictures where run = new.id; end",
    ):
        db.execute(statement)


@migrations()
def m008_watched_runs_and_batch_notes(db: Database) -> None:
    """Keep how each batch read its file. A task that has run well needs no watched first run of its newest version."""
    for statement in (
        "alter table batches add column body text not null default '{}'",
        "alter table tasks add column has_run_before integer not null default 0",
        "update tasks set has_run_before = 1 where name in (select task from runs where status = 'done')"
        " and (name, version) in (select name, max(version) from tasks group by name)",
    ):
        db.execute(statement)


@migrations()
def m009_steps_of_their_own_kinds(db: Database) -> None:
    """Move each task's body to `former_body` again, and note which format that has."""
    for statement in (
        "alter table tasks add column former_format integer not null default 3",
        "update tasks set former_body = body, former_format = 4, body = '' where body != ''",
    ):
        db.execute(statement)


@migrations()
def m010_needs(db: Database) -> None:
    """Add the list of what needs the user. A run is put on it, and taken off, in the transaction that changes it."""
    code, values = "json_extract({}.body, '$.code')", "json_extract({}.body, '$.values')"
    is_in_need = (
        f"new.status in ('stuck', 'failed', 'unknown') and new.task != '' and json_valid(new.body)"
        f" and {code.format('new')} is not 'refused'"
    )
    # Whoever asks for the same thing again, and gets it, has dealt with the run that was stuck at it.
    is_made_good = (
        "select runs.id from needs join runs on runs.id = needs.run where new.status = 'done' and new.schedule is null"
        f" and runs.task = new.task and runs.status = 'stuck' and {values.format('runs')} is {values.format('new')}"
    )
    follow = (
        f"delete from needs where run = new.id or run in ({is_made_good});"
        f" insert into needs (created, task, run) select new.started, new.task, new.id where {is_in_need};"
    )
    for statement in (
        "create table needs (id integer primary key autoincrement, created text not null, task text not null,"
        " run integer unique references runs on delete cascade, batch integer references batches on delete cascade,"
        " owner text not null default '', message text not null default '')",
        "insert into needs (created, task, run) select started, task, id from runs where status = 'stuck'"
        " and task != '' and id in (select max(id) from runs group by task)",
        f"create trigger run_needs after update of status on runs when old.status != new.status begin {follow} end",
        f"create trigger added_run_needs after insert on runs begin {follow} end",
    ):
        db.execute(statement)


@migrations()
def m011_index_of_stuck_runs(db: Database) -> None:
    """Each run that is done looks for its task's stuck runs. Without this index it reads all runs of the task."""
    db.execute("create index runs_stuck on runs (task) where status = 'stuck'")
