-- One row for each column of the relation $1, or, if that is null, of every relation that the login can read.
SELECT n.nspname || '.' || c.relname, coalesce(obj_description(c.oid, 'pg_class'), ''), row_security_active(c.oid),
       c.relkind IN ('v', 'm'),
       a.attname, format_type(t.oid, NULL), coalesce(col_description(c.oid, a.attnum), ''),
       NOT has_column_privilege(c.oid, a.attnum, 'SELECT'),
       ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder),
       EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p' AND conkey = ARRAY[a.attnum]),
       coalesce(fk.relation, ''), coalesce(fk.attname, '')
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN LATERAL (
    WITH RECURSIVE below (oid, base) AS (
        SELECT oid, typbasetype FROM pg_type WHERE oid = a.atttypid
        UNION ALL
        SELECT p.oid, p.typbasetype FROM below JOIN pg_type p ON p.oid = below.base)
    SELECT oid FROM below WHERE base = 0) t ON true
LEFT JOIN LATERAL (
    SELECT fn.nspname || '.' || fc.relname AS relation, fa.attname
    FROM pg_constraint k
    JOIN pg_class fc ON fc.oid = k.confrelid AND NOT fc.relispartition
    JOIN pg_namespace fn ON fn.oid = fc.relnamespace
    JOIN pg_attribute fa ON fa.attrelid = fc.oid AND fa.attnum = k.confkey[1]
    WHERE k.conrelid = c.oid AND k.contype = 'f' AND k.conkey = ARRAY[a.attnum]
    LIMIT 1) fk ON true
WHERE CASE WHEN $1::text IS NOT NULL THEN c.oid = to_regclass($1)
      ELSE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND c.relispopulated
           AND n.nspname !~ '^(pg_|information_schema$)' AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
           AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e') END
ORDER BY 1, a.attnum
