-- The type of each column of the table $1, or of the columns $2 whose types are $3, below any domains and arrays.
WITH RECURSIVE given (name, type, readable) AS (
    SELECT attname::text COLLATE "C", atttypid, has_column_privilege(attrelid, attnum, 'SELECT')
    FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT name, type, true FROM unnest($2::text[], $3::oid[]) s (name, type)
), step (name, type, readable, is_list, items_in_domain) AS (
    SELECT name, type, readable, false, false FROM given
    UNION ALL
    SELECT name, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END, readable, is_list OR typtype <> 'd', is_list
    FROM step JOIN pg_type t ON t.oid = step.type WHERE typtype = 'd' OR typcategory = 'A'
)
SELECT step.name, readable, is_list, items_in_domain, nspname::text, typname::text, typtype::text,
       has_schema_privilege(n.oid, 'USAGE'),
       EXISTS (SELECT FROM pg_opclass c JOIN pg_am m ON m.oid = c.opcmethod
               WHERE opcintype = t.oid AND opcdefault AND amname = 'btree'),
       ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid),
       current_setting('server_encoding') = 'SQL_ASCII',
       EXISTS (SELECT FROM pg_index i JOIN pg_class c ON c.oid = indrelid
               JOIN pg_attribute a ON attrelid = indrelid AND attnum = indkey[0]
               WHERE indrelid = to_regclass($1) AND attname::text COLLATE "C" = step.name
                     AND indisunique AND indisvalid AND indnkeyatts = 1 AND indpred IS NULL
                     AND (relkind = 'p' OR NOT relhassubclass))
FROM step JOIN pg_type t ON t.oid = step.type JOIN pg_namespace n ON n.oid = typnamespace
WHERE typtype <> 'd' AND typcategory <> 'A'
