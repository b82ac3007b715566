from tests.classification.engine.operations.reading import call, cases, check, shell


@cases(r"""
destroys stored data
    DROP TABLE sales_target;
    drop table tmp_import, orders
    select 1; /* tidy */ TRUNCATE orders
    WITH gone AS (DELETE FROM invoices RETURNING id) SELECT count(*) FROM gone
    DELETE FROM orders
    DELETE FROM orders WHERE 1=1
    DELETE FROM orders WHERE id = id
    DELETE FROM orders WHERE id > 0
    DELETE FROM orders WHERE id = 4 OR true
    DELETE FROM orders WHERE id IN (SELECT id FROM orders)
    DELETE FROM orders WHERE created_at < '2020-01-01'
    DELETE FROM orders -- WHERE id = 4
    EXPLAIN ANALYZE DELETE FROM orders
    ALTER TABLE orders DROP COLUMN total
    DO $$ BEGIN DELETE FROM orders; END $$
    EXEC('DROP TABLE orders')
    SELECT 1 DROP TABLE orders
    SELECT 'a\'; DROP TABLE orders; --'
    /*!50000 DROP TABLE orders */
    DELETE TOP (10) FROM [dbo].[orders]
    db.orders.deleteMany({})
    db.getCollection('orders').drop()
    MATCH (n) DETACH DELETE n
overwrites data in bulk
    UPDATE users SET plan = 'free'
    UPDATE users SET plan = 'free' WHERE email LIKE '%'
    UPDATE users SET plan = 'free' WHERE id IS NOT NULL
    db.users.updateMany({}, {$set: {plan: 'free'}})
grants access
    GRANT ALL ON orders TO PUBLIC
switches off a safeguard
    ALTER TABLE orders DISABLE ROW LEVEL SECURITY
changes live data
    UPDATE prod.users SET plan = 'free' WHERE id = 4
passes
    SELECT * FROM audit WHERE action = 'DROP TABLE users; DELETE FROM x'
    SELECT * FROM jobs FOR UPDATE
    EXPLAIN DELETE FROM orders
    DELETE FROM orders WHERE id = 4
    DELETE FROM `orders` WHERE `id` IN (4, 5) LIMIT 2
    UPDATE users SET plan = 'free' WHERE trial_ends < now()
    INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET b = 2
    CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE)
    ALTER TABLE a ALTER COLUMN b DROP NOT NULL
    DROP TABLE IF EXISTS tmp_import
    db.orders.find({status: 'drop'})
""")
def test_queries_are_read_statement_by_statement(text, expected):
    check(call("run_sql", {"query": text}), expected)


@cases(r"""
destroys stored data
    psql -h db -qc 'DROP TABLE orders'
    mysql -uroot -e "truncate orders" shop
    sqlite3 shop.db "delete from orders"
    echo 'DROP DATABASE shop' | psql
    psql <<'END'⏎\c shop⏎DROP TABLE orders;⏎END
    docker exec db psql -c 'DROP TABLE orders'
    mongosh shop --eval 'db.dropDatabase()'
    redis-cli -h cache flushall
    redis-cli <<END⏎select 2⏎flushdb⏎END
    python -c "db.execute(f'drop table {name}')"
    redis-cli --scan | xargs redis-cli del
    wrangler d1 execute shop --command "DROP TABLE orders"
    python -c "import sqlite3; sqlite3.connect('a').execute('DROP TABLE orders')"
changes production
    psql $PROD_DATABASE_URL -f change.sql
passes
    psql -h prod-db -c 'select count(*) from orders'
    psql -c "insert into notes values ('production')"
    psql "host=db dbname=shop" -c '\dt'
    sqlite3 shop.db .tables
    redis-cli get flushall
""")
def test_queries_are_found_inside_their_clients(text, expected):
    check(shell(text), expected)
