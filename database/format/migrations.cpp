#include "database/format/schema.h"

#include <array>

namespace accelscope {
namespace {

// Tables are private. The views are the documented interface: see docs/database.md.
constexpr const char* format1 = R"sql(
CREATE TABLE experiment (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    lineage         INTEGER NOT NULL,
    name            TEXT NOT NULL,
    notes           TEXT NOT NULL,
    title           TEXT NOT NULL,
    state           TEXT NOT NULL,
    digest          TEXT NOT NULL DEFAULT '',
    created         TEXT NOT NULL,
    run_count       INTEGER NOT NULL DEFAULT 0,
    runs_digest     TEXT NOT NULL DEFAULT '',
    owner           TEXT NOT NULL DEFAULT '',  -- process and host, while it runs
    frozen          INTEGER NOT NULL DEFAULT 0,
    deleted         INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX experiment_by_lineage ON experiment (lineage, id);
CREATE INDEX experiment_by_digest ON experiment (digest);

CREATE TABLE experiment_study (
    experiment      INTEGER PRIMARY KEY REFERENCES experiment ON DELETE CASCADE,
    study           TEXT NOT NULL,
    default_figures TEXT NOT NULL
);

CREATE TABLE experiment_case (
    experiment      INTEGER NOT NULL REFERENCES experiment ON DELETE CASCADE,
    number          INTEGER NOT NULL,
    name            TEXT NOT NULL,
    simulator       TEXT NOT NULL,
    axes            TEXT NOT NULL,
    origin          TEXT NOT NULL,
    PRIMARY KEY (experiment, number)
) WITHOUT ROWID;

CREATE TABLE experiment_run (
    experiment      INTEGER NOT NULL REFERENCES experiment ON DELETE CASCADE,
    number          INTEGER NOT NULL,
    case_number     INTEGER NOT NULL,
    result          INTEGER NOT NULL,
    parameters      TEXT NOT NULL,
    UNIQUE (experiment, number)
);

-- The shards of a sweep that an experiment holds. core/study/shard.h gives its runs' places in the whole.
CREATE TABLE experiment_shard (
    experiment      INTEGER NOT NULL REFERENCES experiment ON DELETE CASCADE,
    sweep           TEXT NOT NULL,  -- a digest that the shards of one sweep share
    number          INTEGER NOT NULL,
    count           INTEGER NOT NULL,
    PRIMARY KEY (experiment, sweep, number)
) WITHOUT ROWID;

-- The words, and the spans of numbers, that each parameter and metric takes in an experiment. Search starts here.
CREATE TABLE experiment_field (
    experiment      INTEGER NOT NULL REFERENCES experiment ON DELETE CASCADE,
    name            TEXT NOT NULL,
    word            TEXT NOT NULL COLLATE NOCASE,
    low             REAL,
    high            REAL,
    PRIMARY KEY (experiment, name, word)
) WITHOUT ROWID;

-- Experiments share a result when a run is reused.
CREATE TABLE result (
    id              INTEGER PRIMARY KEY,
    simulator       TEXT NOT NULL,
    model_version   INTEGER NOT NULL,
    status          TEXT NOT NULL,
    reason          TEXT NOT NULL,
    digest          TEXT NOT NULL,
    metrics         TEXT NOT NULL,
    warnings        TEXT NOT NULL,
    inputs          TEXT NOT NULL,
    steps           TEXT NOT NULL,
    seconds         REAL NOT NULL,
    program_version TEXT NOT NULL,
    program_commit  TEXT NOT NULL,
    reuse_key       TEXT
);
CREATE INDEX result_by_reuse_key ON result (reuse_key) WHERE reuse_key IS NOT NULL;

-- Blobs are zstd frames of the encodings in core/formats/result_codec.h. NULL stands for none.
CREATE TABLE result_tables (
    result          INTEGER PRIMARY KEY REFERENCES result ON DELETE CASCADE,
    tables          BLOB,
    timings         BLOB
);

CREATE TABLE result_details (
    result          INTEGER PRIMARY KEY REFERENCES result ON DELETE CASCADE,
    details         BLOB NOT NULL
);

CREATE TABLE input (
    digest          TEXT PRIMARY KEY,
    is_folder       INTEGER NOT NULL,
    content         BLOB NOT NULL
);

CREATE VIEW experiments AS
SELECT id AS experiment, lineage, name, title, notes, state, digest, created, run_count, study
FROM experiment JOIN experiment_study ON experiment_study.experiment = id WHERE NOT deleted;

CREATE VIEW runs AS
SELECT r.experiment, r.number AS run, c.name AS case_name, s.simulator, s.model_version, s.status, s.reason, s.digest,
       r.parameters, s.metrics, s.warnings, s.seconds, s.program_version, s.program_commit
FROM experiment_run r
JOIN experiment e ON e.id = r.experiment AND NOT e.deleted
JOIN experiment_case c ON c.experiment = r.experiment AND c.number = r.case_number
JOIN result s ON s.id = r.result;

CREATE VIEW parameters AS
SELECT experiment, run, field.key AS name, field.value AS value FROM runs, json_each(runs.parameters) AS field;

CREATE VIEW metrics AS
SELECT experiment, run, field.key AS name, field.value AS value FROM runs, json_each(runs.metrics) AS field;
)sql";

constexpr const char* format2 = R"sql(
-- The experiment that has all the runs of one that the program hid, or 0.
ALTER TABLE experiment ADD COLUMN superseded_by INTEGER NOT NULL DEFAULT 0;

-- The study's derived metrics, which SQL cannot work out. Only the view reads them.
ALTER TABLE experiment_run ADD COLUMN derived TEXT NOT NULL DEFAULT '{}';

DROP VIEW IF EXISTS runs;
CREATE VIEW runs AS
SELECT r.experiment, r.number AS run, c.name AS case_name, s.simulator, s.model_version, s.status, s.reason, s.digest,
       r.parameters, iif(r.derived = '{}', s.metrics, json_patch(s.metrics, r.derived)) AS metrics, s.warnings,
       s.seconds, s.program_version, s.program_commit
FROM experiment_run r
JOIN experiment e ON e.id = r.experiment AND NOT e.deleted
JOIN experiment_case c ON c.experiment = r.experiment AND c.number = r.case_number
JOIN result s ON s.id = r.result;

-- The columns are those of ExportRecord, in database/export_log.h.
CREATE TABLE export (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    experiment      INTEGER NOT NULL REFERENCES experiment ON DELETE CASCADE,
    folder          TEXT NOT NULL,
    file            TEXT NOT NULL,
    kind            TEXT NOT NULL,
    request         TEXT NOT NULL,
    digest          TEXT NOT NULL,
    created         TEXT NOT NULL,
    program_version TEXT NOT NULL
);
CREATE INDEX export_by_experiment ON export (experiment);
CREATE INDEX export_by_file ON export (file);

CREATE VIEW exports AS
SELECT x.experiment, x.folder, x.file, x.kind, x.request, x.digest, x.created, x.program_version
FROM export x JOIN experiment e ON e.id = x.experiment AND NOT e.deleted;
)sql";

} // namespace

std::span<const char* const> migrations()
{
    static constexpr std::array scripts{format1, format2};
    return scripts;
}

} // namespace accelscope
