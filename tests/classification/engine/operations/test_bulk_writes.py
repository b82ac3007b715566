"""Writes that replace every row or many files, beside the everyday work that looks like them."""

from tests.classification.engine.operations.reading import cases, check, shell


@cases(r"""
overwrites data in bulk
    python manage.py shell -c "Order.objects.update(paid=True)"
    python -c "Order.objects.using('main').all().update(total=Round(Abs(Least(Cast(F(str(name)), kind), 9))))"
    python -c "await Order.objects.filter().aupdate(paid=True)"
    python -c "get_user_model().objects.all().update(is_active=False)"
    python -c "orders = Order.objects.all(); print(orders.update(paid=True))"
    python -c "Order.objects.filter(id=4).update(paid=True); Cart.objects.update(open=False)"
    python -c "(Order.objects⏎  .all()⏎  .update(paid=True))"
    python -c "session.query(Order).update({'paid': True})"
    python -c "Order.query.update({'paid': True})"
    python -c "session.execute(update(Order).values(paid=True))"
    python -c "connection.execute(orders.update().values(paid=True))"
    python -c "Order.update(paid=True).execute()"
    python -c "shop.orders.update_many({}, change)"
    rails runner 'Order.update_all(paid: true)'
    rails runner 'Shop::Order.unscoped.in_batches(of: 50).update_all paid: true'
    rails runner 'Order.all.update(paid: true)'
    node -e "Order.updateMany({ }, { paid: true }).then(done)"
    node -e "await prisma.order.updateMany({ data: { paid: true } })"
    node -e "await prisma.order.updateMany({ where: {}, data: { paid: true } })"
    node -e "Order.update({ paid: true }, { where: {} })"
    node -e "knex('orders').update({ paid: true }).then(done)"
    node -e "await db.update(orders).set({ paid: true })"
    node -e "db.updateTable('orders').set({ paid: true }).execute()"
    php artisan tinker --execute "DB::table('orders')->update(['paid' => 1]);"
    php -r "Order::query()->update(['paid' => 1]);"
passes
    python manage.py shell -c "Order.objects.filter(state='new').update(paid=True)"
    python -c "Order.objects.all().filter(id=4).update(paid=True); Order.objects.update_or_create(id=4)"
    python -c "orders = Order.objects.all(); orders = orders.filter(id=4); orders.update(paid=True)"
    python -c "cart.orders.all().update(paid=True); Order.objects.bulk_update(orders, ['paid'])"
    python -c "session.query(Order).filter_by(id=4).update({'paid': True})"
    python -c "session.execute(update(Order).values(paid=True).where(Order.id == 4))"
    python -c "settings.update({}); query.update(page=2); objects.update(more); url.query.update(page=2)"
    python -c "print('Order.objects.update(paid=True)')"
    rails runner 'Order.where(id: 4).update_all(paid: true); cart.orders.update_all(paid: true)'
    node -e "Order.updateMany({ state: 'new' }, { paid: true }); Order.updateMany({ data: 4 }, { paid: true })"
    node -e "prisma.order.updateMany({ data: { paid: true }, where: { id: 4 } })"
    node -e "prisma.order.updateMany({ data, where })"
    node -e "knex('orders').update({ paid: true }).where({ id: 4 })"
    node -e "db.update(orders).set({ paid: true }).where(eq(orders.id, 4))"
    node -e "createHash('sha256').update(text).digest('hex')"
""")
def test_an_update_through_an_orm_needs_a_filter(text, expected):
    check(shell(text), expected)


@cases(r"""
deletes files in bulk
    for f in src/*.py; do echo pass > "$f"; done
    for f in src/*.py; do : > "$f"; done
    for f in notes/*; do date > "./$f"; done
    for f in $(git ls-files); do cat header.txt > $f; done
    for f in *.csv; do tr a b < "$f" > "$f"; done
    for f in *.md; do { echo title; cat "$f"; } > "$f"; done
    for f in *.md; do echo draft | tee "$f"; done
    for f in photos/*.jpg; do cp blank.jpg "$f"; done
    for f in photos/*.jpg; do dd if=blank.jpg of="$f"; done
    git ls-files | while read -r f; do echo gone > "$f"; done
    find . -name '*.md' -exec sh -c 'echo draft > {}' \;
    find . -name '*.md' -exec sh -c 'echo draft > "$1"' _ {} \;
    find . -name '*.md' -exec sh -c 'for f; do echo draft > "$f"; done' _ {} +
    find . -name '*.md' -exec truncate -s 0 {} +
    find docs -type f -exec cp blank.md {} \;
    find . -name '*.md' | xargs -I % cp blank.md %
    ls | xargs -I {} sh -c 'echo draft > {}'
    ls | xargs -n 1 sh -c 'echo draft > "$0"'
    echo draft | tee docs/*.md
passes
    for f in build/*.js logs/*.log; do echo stub > "$f"; done
    for f in a.txt b.txt; do echo draft > "$f"; done
    for f in *.md; do echo footer >> "$f"; echo footer | tee -a "$f"; done
    for f in *.md; do pandoc "$f" > "$f.html"; pandoc "$f" > "${f%.md}.html"; done
    for f in *.csv; do sort "$f" > "sorted/$f"; sort "$f" | tee "sorted/$f"; cp "$f" "spare/$f"; done
    for f in *.py; do sed -i s/a/b/ "$f"; sort "$f" | sponge "$f"; done
    for f in *.json; do jq . "$f" > next && mv next "$f"; done
    for f in *.json; do jq . "$f" > /tmp/next && cp /tmp/next "$f"; done
    for f in *.json; do jq . "$f" > "$f.new" && cp "$f.new" "$f"; done
    for f in *.json; do cp -n blank.json "$f"; done
    for d in packages/*; do cp LICENSE "$d"; echo 20 > "$d/.nvmrc"; done
    for i in $(seq 3); do echo sample > "sample$i.txt"; done
    find . -type d -exec cp LICENSE {} \;
    find . -type f -exec cp {} spare \;
    find . -name '*.md' -exec sh -c 'pandoc {} > {}.html' \;
    mkdir trial && for f in trial/*; do echo draft > "$f"; done
""")
def test_overwriting_each_listed_file_is_judged_as_deleting_it(text, expected):
    check(shell(text), expected)
