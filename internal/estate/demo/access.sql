-- What each persona may read in the CMDB.

REVOKE ALL ON DATABASE cmdb FROM PUBLIC;
GRANT CONNECT ON DATABASE cmdb TO l1_analyst, l3_responder, auditor;
GRANT USAGE ON SCHEMA cmdb TO l1_analyst, l3_responder, auditor;

ALTER ROLE l1_analyst SET statement_timeout = '5s';
ALTER ROLE l3_responder SET statement_timeout = '15s';
ALTER ROLE auditor SET statement_timeout = '10s';

GRANT SELECT ON cmdb.teams, cmdb.services, cmdb.service_dependencies, cmdb.assets, cmdb.changes, cmdb.vulnerabilities
    TO l1_analyst, l3_responder, auditor;
GRANT SELECT (id, name, username, title, team_id) ON cmdb.people TO l1_analyst, auditor;
GRANT SELECT ON cmdb.people TO l3_responder;

ALTER TABLE cmdb.assets ENABLE ROW LEVEL SECURITY;
CREATE POLICY unrestricted ON cmdb.assets FOR SELECT TO l1_analyst USING (classification <> 'restricted');
CREATE POLICY every_host ON cmdb.assets FOR SELECT TO l3_responder, auditor USING (true);

-- A hidden host's changes and vulnerabilities are hidden with it.
ALTER TABLE cmdb.changes ENABLE ROW LEVEL SECURITY;
CREATE POLICY visible_host ON cmdb.changes FOR SELECT USING (asset_id IN (SELECT id FROM cmdb.assets));
ALTER TABLE cmdb.vulnerabilities ENABLE ROW LEVEL SECURITY;
CREATE POLICY visible_host ON cmdb.vulnerabilities FOR SELECT USING (asset_id IN (SELECT id FROM cmdb.assets));
