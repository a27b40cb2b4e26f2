DROP SCHEMA IF EXISTS cmdb CASCADE;
CREATE SCHEMA cmdb;

CREATE TABLE cmdb.teams (
    id      integer PRIMARY KEY,
    name    text NOT NULL UNIQUE,
    channel text NOT NULL
);

CREATE TABLE cmdb.people (
    id       integer PRIMARY KEY,
    name     text NOT NULL,
    username text NOT NULL UNIQUE,
    title    text NOT NULL,
    team_id  integer NOT NULL REFERENCES cmdb.teams,
    email    text NOT NULL,
    phone    text NOT NULL
);

CREATE TABLE cmdb.services (
    id            integer PRIMARY KEY,
    name          text NOT NULL UNIQUE,
    tier          smallint NOT NULL CHECK (tier BETWEEN 1 AND 3),
    owner_team_id integer NOT NULL REFERENCES cmdb.teams,
    description   text NOT NULL
);

CREATE TABLE cmdb.service_dependencies (
    service_id    integer NOT NULL REFERENCES cmdb.services,
    depends_on_id integer NOT NULL REFERENCES cmdb.services,
    PRIMARY KEY (service_id, depends_on_id)
);

CREATE TABLE cmdb.assets (
    id             integer PRIMARY KEY,
    hostname       text NOT NULL UNIQUE,
    ip             inet NOT NULL UNIQUE,
    os             text NOT NULL,
    environment    text NOT NULL,
    classification text NOT NULL,
    service_id     integer NOT NULL REFERENCES cmdb.services,
    owner_id       integer NOT NULL REFERENCES cmdb.people,
    location       text NOT NULL,
    description    text NOT NULL
);

CREATE TABLE cmdb.changes (
    id           integer PRIMARY KEY,
    asset_id     integer NOT NULL REFERENCES cmdb.assets,
    requester_id integer NOT NULL REFERENCES cmdb.people,
    kind         text NOT NULL,
    status       text NOT NULL,
    scheduled_at timestamptz NOT NULL,
    summary      text NOT NULL
);

CREATE TABLE cmdb.vulnerabilities (
    id       integer PRIMARY KEY,
    asset_id integer NOT NULL REFERENCES cmdb.assets,
    advisory text NOT NULL,
    package  text NOT NULL,
    cvss     numeric(3, 1) NOT NULL,
    status   text NOT NULL,
    found_on date NOT NULL
);
