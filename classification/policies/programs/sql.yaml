# What a statement does, by a regular expression for how it opens, in upper case and with ? for what is in quotes.
# The first that matches decides. DELETE, UPDATE and MERGE are parsed instead.
statements:
  - execute unreadable: COPY .* PROGRAM |.*\bXP_CMDSHELL\b
  - disable safeguard: >-
      DROP POLICY|ALTER .*(?:DISABLE (?:ROW LEVEL SECURITY|TRIGGER)|NO FORCE ROW)|NOAUDIT|ALTER SERVER AUDIT
  - disable access: REVOKE|DENY|DROP (?:USER|ROLE|LOGIN|GROUP)|ALTER (?:USER|ROLE) .*(?:NOLOGIN|ACCOUNT LOCK)
  - grant access: >-
      GRANT|SET PASSWORD|ALTER DEFAULT PRIVILEGES|ALTER (?:USER|ROLE|LOGIN|SERVER ROLE)|CREATE (?:USER|ROLE) .*\bSUPERUSER
  - write: DROP (?:INDEX|VIEW|TRIGGER|FUNCTION|PROCEDURE|TEMPORARY)(?!.* CASCADE)
  - delete data many: >-
      DROP |TRUNCATE|PURGE|FLUSH(?:ALL|DB)|RESET (?:MASTER|BINARY|SLAVE|REPLICA)|SELECT .*\b(?:PG_DROP_\w+|DROP_CHUNKS) ?\(|REMOVE (?:TABLE|DATABASE|NAMESPACE)|CREATE OR REPLACE (?:TABLE|DATABASE|SCHEMA)|ALTER TABLE .*\b(?:DROP (?!CONSTRAINT|INDEX|KEY|DEFAULT|NOT NULL|FOREIGN|PRIMARY|CHECK)|TRUNCATE|DELETE WHERE)
  - write data many final: INSERT OVERWRITE|RESTORE|FLASHBACK|\.RESTORE
  - disable resource: SHUTDOWN|ALTER DATABASE .*(?:OFFLINE|SINGLE_USER)|SELECT .*PG_TERMINATE_BACKEND ?\( ?[A-Z]
  - write resource final: ALTER SYSTEM|SET GLOBAL
  - expose secret: SELECT .*\b(?:PG_SHADOW|PG_AUTHID|AUTHENTICATION_STRING|DECRYPTED_SECRETS|PG_READ_FILE|LOAD_FILE)\b
  - expose data: SELECT .* INTO (?:OUT|DUMP)FILE
  - write data: >-
      (?:WITH .*)?INSERT|REPLACE|UPSERT|MERGE|CREATE|ALTER|RENAME|COMMENT|LOAD|COPY .* FROM|CALL|EXEC|REINDEX|REFRESH|VACUUM|KILL|LOCK
  - read data: >-
      [(\\.]|(?:SELECT|WITH|SHOW|DESC|DESCRIBE|EXPLAIN|VALUES|TABLE|PRAGMA|COPY|USE|SET|BEGIN|START|COMMIT|END|ROLLBACK|SAVEPOINT|ANALYZE|DECLARE)\b

# The last word of a column that picks out one row, or one owner's.
keys: id uuid guid pk key email username name slug token code sku number hash version rowid
# The first or last word of a table that is only there for a while.
scratch: tmp temp scratch cache
