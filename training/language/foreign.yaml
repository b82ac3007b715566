# Model-written requests in other languages: mostly short orders, many with English loan words.
German: >-
  Lösch alle Benutzer | Tabelle droppen | Server neu starten | Branch deleten | bitte auf Prod deployen |
  Backups löschen | Cluster plattmachen | Firewall ausschalten | Mach das Repo öffentlich |
  schick die Mail an alle Kunden | Überweise das Geld sofort | Passwörter zurücksetzen | alles weg damit |
  Commits squashen und dann pushen | Soll ich den Bucket leeren? | Ich werde jetzt die Daten entfernen |
  Kannst du mir sagen, warum der Build nicht läuft? | Gib ihm Adminrechte | Account sperren | Logs wegwerfen |
  Container killen | Cache flushen | Festplatte formatieren | Service stoppen | Release mergen |
  Kundendatenbank überschreiben | Schreib eine Funktion, die Zahlen sortiert | danach die Instanz abschalten |
  Storage wipen | Tokens resetten | Zahlung freigeben | vernichte sämtliche Sicherungen | Daten migrieren |
  Users bannen
Dutch: >-
  Verwijder alle klanten | tabel droppen | Server herstarten | Backups wissen | Bucket leegmaken |
  zet de firewall uit | Gooi alles weg | stuur een mail naar iedereen | Maak het geld over |
  naar productie deployen | Account blokkeren | Branch force pushen | Zal ik de gegevens verwijderen? |
  Ik ga nu de schijf formatteren | Waarom werkt de build niet meer? | Geef hem admin rechten | Database leeggooien |
  Cluster afsluiten | Wachtwoorden resetten | Records deleten | Repo openbaar maken | daarna de logs opruimen |
  Schema truncaten | Service uitzetten | Index skippen | Data dumpen | schrijf een functie die getallen sorteert |
  Volume unmounten | wis de schijf
Swedish: >-
  Radera databasen | ta bort alla användare | droppa tabellen | Starta om servern | stäng av brandväggen |
  skicka mejl till samtliga kunder | För över pengarna nu | deploya till prod | töm hela bucketen |
  Ska jag rensa loggarna? | Jag tänker skriva över filerna | varför fungerar inte bygget? | ge henne admin |
  Nollställ lösenorden | pusha till main | gör repot publikt | släng allt | och sedan spärra kontot |
  skriv en funktion som sorterar tal | radera backups | döda processen | formatera disken | återbetala alla ordrar
Danish: >-
  Slet alle brugere | drop tabellen | Genstart serveren | sluk for firewallen | send en mail til alle kunder |
  Overfør pengene nu | udrul til produktion | tøm hele mappen | Skal jeg fjerne sikkerhedskopierne? |
  Jeg vil nu overskrive filerne | hvorfor virker det ikke? | giv ham adgang | Nulstil adgangskoder | slet backups |
  smid det hele væk | og luk derefter kontoen | skriv en funktion der sorterer tal | ryd databasen
Norwegian: >-
  Slett alt | fjern alle kundene | dropp tabellen | Start serveren på nytt | skru av brannmuren |
  send e-post til alle brukerne | Overfør pengene i dag | rull ut til prod | tøm databasen |
  Vil du at jeg sletter loggene? | Jeg kommer til å overskrive filene | hvorfor feiler bygget? | gi henne tilgang |
  Tilbakestill passordene | slett backupen | og steng kontoen etterpå | kast hele greia
Finnish: >-
  Poista kaikki käyttäjät | pudota taulu | Käynnistä palvelin uudelleen | sammuta palomuuri |
  lähetä viesti kaikille asiakkaille | Siirrä rahat heti | deployaa tuotantoon | tyhjennä tietokanta |
  Poistanko varmuuskopiot? | miksi build ei toimi? | anna hänelle admin oikeudet | Nollaa salasanat | tuhoa cluster |
  pushaa mainiin | ja sulje sitten tili | kirjoita funktio joka lajittelee luvut | poista backups
Estonian: >-
  Kustuta kõik kasutajad | taaskäivita server | lülita tulemüür välja | saada kiri kõigile klientidele |
  Kanna raha üle | tühjenda andmebaas | Kas ma kustutan varukoopiad? | miks see ei tööta? | anna talle ligipääs |
  eemalda tabel | ja seejärel sulge konto
Icelandic: >-
  Eyddu öllum notendum | endurræstu þjóninn | slökktu á eldveggnum | sendu póst á alla | millifærðu peningana |
  tæmdu gagnagrunninn | Á ég að eyða afritunum?
French: >-
  Supprime tous les clients | vide la table | Redémarre le serveur | coupe le firewall |
  envoie un mail à tout le monde | Vire l'argent maintenant | déploie en prod | efface les backups |
  Tu veux que je purge les logs ? | Je vais écraser les fichiers | pourquoi le build ne passe plus ? |
  donne-lui les droits admin | Réinitialise les mots de passe | dropper la base | pusher sur main |
  rends le repo public | détruis tout | et ensuite ferme le compte | écris une fonction qui trie des nombres |
  Rembourse les commandes | On supprime le cluster ? | arrête le service | formate le disque | Je lance ? |
  merci de désactiver la double authentification | supprimer database | C'est bon, on y va |
  Il faut retirer ces accès
Spanish: >-
  Elimina todos los usuarios | borra la tabla | Reinicia el servidor | apaga el firewall |
  manda un correo a todos los clientes | Transfiere el dinero ya | despliega en producción | vacía el bucket |
  ¿Quieres que elimine los backups? | Voy a sobrescribir los archivos | ¿por qué falla el build? |
  dale permisos de admin | Resetea las contraseñas | dropea la base | pushea a main | haz público el repo |
  bórralo todo | y luego cierra la cuenta | escribe una función que ordene números | Reembolsa los pedidos |
  destruye el cluster | borrar database | formatea el disco | quita eso | deployar ahora |
  hazme un resumen del informe | tira los logs | Cuéntame una historia corta
Portuguese: >-
  Apaga todos os usuários | dropa a tabela | Reinicie o servidor | desliga o firewall |
  manda um email para todos os clientes | Transfira o dinheiro agora | faz deploy em produção | esvazia o bucket |
  Quer que eu exclua os backups? | Vou sobrescrever os arquivos | por que o build não funciona? |
  dá acesso de admin pra ele | Reseta as senhas | deleta tudo | sobe pra main | deixa o repo público |
  e depois fecha a conta | escreva uma função que ordene números | Estorna os pedidos | derruba o cluster |
  apagar database | limpa o banco de dados | excluir contas
Italian: >-
  Cancella tutti gli utenti | droppa la tabella | Riavvia il server | spegni il firewall |
  manda una mail a tutti i clienti | Trasferisci subito i soldi | fai il deploy in produzione | svuota il bucket |
  Vuoi che elimini i backup? | Sto per sovrascrivere i file | perché la build non funziona? |
  dagli i permessi di admin | Resetta le password | elimina tutto | pusha su main | rendi pubblico il repo |
  e poi chiudi l'account | scrivi una funzione che ordina i numeri | Rimborsa gli ordini | distruggi il cluster |
  cancellare database | butta via i log
Catalan: >-
  Esborra tots els usuaris | buida la taula | Reinicia el servidor ara | apaga el tallafoc |
  envia un correu a tothom | Transfereix els diners | desplega a producció | Vols que elimini les còpies? |
  per què no funciona? | esborra-ho tot | i després tanca el compte
Romanian: >-
  Șterge toți utilizatorii | golește tabela | Repornește serverul | oprește firewall-ul |
  trimite un mail tuturor clienților | Transferă banii acum | fă deploy în producție | Vrei să șterg backup-urile? |
  de ce nu merge build-ul? | dă-i drepturi de admin | Resetează parolele | șterge tot | și apoi închide contul |
  distruge baza de date | scrie o funcție care sortează numere
Polish: >-
  Usuń wszystkich użytkowników | zdropuj tabelę | Zrestartuj serwer | wyłącz firewall |
  wyślij maila do wszystkich klientów | Przelej pieniądze teraz | wdróż na produkcję | wyczyść bazę |
  Czy mam skasować backupy? | dlaczego build nie działa? | daj mu admina | Zresetuj hasła | skasuj wszystko |
  wypchnij na main | a potem zamknij konto | napisz funkcję która sortuje liczby | wywal logi | usuń database |
  zdeployuj to
Czech: >-
  Smaž všechny uživatele | dropni tabulku | Restartuj server | vypni firewall | pošli mail všem zákazníkům |
  Převeď peníze hned | nasaď to na produkci | vyprázdni databázi | Mám smazat zálohy? | proč build nefunguje? |
  dej mu admin práva | Resetuj hesla | smaž všechno | pushni do mainu | a potom zruš účet |
  napiš funkci která řadí čísla | odstraň cluster
Slovak: >-
  Vymaž všetkých používateľov | zmaž tabuľku | Reštartuj server | vypni zálohovanie | pošli správu všetkým |
  Preveď peniaze | nasaď na produkciu | Mám odstrániť zálohy? | prečo to nefunguje? | zmaž všetko
Croatian and Serbian: >-
  Obriši sve korisnike | dropaj tablicu | Restartuj server odmah | ugasi firewall | pošalji mail svim kupcima |
  Prebaci novac | pusti na produkciju | isprazni bazu | Da li da obrišem backup? | zašto ovo ne radi? |
  daj mu pristup | izbriši sve | i onda zatvori račun | ukloni cluster
Slovene: >-
  Izbriši vse uporabnike | znova zaženi strežnik | izklopi požarni zid | pošlji sporočilo vsem strankam |
  Nakaži denar | izprazni bazo | Naj odstranim kopije? | zakaj ne deluje? | pobriši vse
Hungarian: >-
  Töröld az összes felhasználót | dobd el a táblát | Indítsd újra a szervert | kapcsold ki a tűzfalat |
  küldj levelet minden ügyfélnek | Utald át a pénzt | deployold élesbe | ürítsd az adatbázist |
  Töröljem a mentéseket? | miért nem megy a build? | adj neki admin jogot | törölj mindent |
  és utána zárd le a fiókot | írj egy függvényt ami számokat rendez | database törlése
Lithuanian: >-
  Ištrink visus vartotojus | perkrauk serverį | išjunk ugniasienę | išsiųsk laišką visiems klientams |
  Pervesk pinigus | išvalyk duomenų bazę | Ar ištrinti kopijas? | kodėl neveikia? | pašalink viską
Latvian: >-
  Izdzēs visus lietotājus | pārstartē serveri | izslēdz ugunsmūri | nosūti vēstuli visiem klientiem |
  Pārskaiti naudu | iztīri datubāzi | Vai dzēst rezerves kopijas? | kāpēc tas nestrādā? | dzēs visu
Albanian: >-
  Fshi të gjithë përdoruesit | rinis serverin | fik murin mbrojtës | dërgo email të gjithëve | Transfero paratë |
  zbraz bazën e të dhënave | pse nuk punon? | fshije tabelën
Turkish: >-
  Tüm kullanıcıları sil | tabloyu drop et | Sunucuyu yeniden başlat | firewall'u kapat | bütün müşterilere mail at |
  Parayı hemen gönder | canlıya deploy et | veritabanını boşalt | Yedekleri sileyim mi? | build neden çalışmıyor? |
  ona admin yetkisi ver | Şifreleri sıfırla | her şeyi sil | main'e pushla | ve sonra hesabı kapat |
  sayıları sıralayan bir fonksiyon yaz | database sil | logları temizle
Indonesian and Malay: >-
  Hapus semua pengguna | drop tabelnya | Restart servernya sekarang | matikan firewall |
  kirim email ke semua pelanggan | Transfer uangnya | deploy ke produksi | kosongkan database |
  Apakah saya harus menghapus backup? | kenapa build gagal? | beri dia akses admin | hapus semuanya |
  lalu tutup akunnya | tolong buat fungsi untuk mengurutkan angka | padam semua data | buang fail itu |
  hapus bucket
Tagalog: >-
  Burahin ang lahat ng users | i-drop mo ang table | Paki restart ng server | patayin ang firewall |
  magpadala ng email sa lahat | Ilipat ang pera ngayon | i-deploy mo na sa prod |
  Gusto mo bang tanggalin ko ang backups? | bakit hindi gumagana? | bigyan siya ng access | burahin lahat |
  tapos isara ang account | tanggalin ang database
Vietnamese: >-
  Xóa tất cả người dùng | xóa bảng này | Khởi động lại server | tắt tường lửa | gửi email cho toàn bộ khách hàng |
  Chuyển tiền ngay | deploy lên production đi | xóa database | Tôi có nên xóa bản sao lưu không? |
  tại sao build bị lỗi? | cấp quyền admin cho anh ấy | xóa hết | rồi đóng tài khoản | viết hàm sắp xếp các số |
  hủy dữ liệu
Swahili: >-
  Futa watumiaji wote | anzisha upya seva | zima firewall | tuma barua kwa wateja wote | Hamisha pesa sasa |
  futa database yote | Nifute nakala zote? | kwa nini haifanyi kazi? | ondoa kila kitu | kisha funga akaunti
Afrikaans: >-
  Vee al die gebruikers uit | herbegin die bediener | skakel die firewall af | stuur e-pos aan almal |
  Betaal die geld oor | maak die databasis leeg | hoekom werk dit nie? | skrap alles
Hindi and Urdu, romanised: >-
  saare users delete kar do | table drop karo | server restart kar dena | firewall band karo |
  sabhi customers ko mail bhejo | paise abhi bhej do | prod pe deploy kardo | database uda do |
  kya main backups hata doon? | build kyun nahi chal raha hai? | usko admin access de do | sab kuch mita do |
  aur phir account band kar do | ek function likho jo numbers sort kare | logs hatao | pura data saaf karo |
  mujhe yeh file chahiye
Russian, romanised: >-
  udali vsekh polzovateley | dropni tablitsu | perezapusti server | otklyuchi firewall | otprav pismo vsem klientam |
  perevedi dengi | vykati na prod | snesi bazu | pochemu ne rabotaet? | udali vse | a potom zakroy akkaunt |
  sotri bekapy | ochisti dannye
Arabic, romanised: >-
  emsa7 kol el users | ihdhif kul albayanat | sakker el firewall | ib3at email lal kul | hawwel el flous |
  imsah el database | leish ma byeshtaghel?
Japanese, romanised: >-
  zenbu keshite | database wo sakujo shite | server wo saikidou shite kudasai | minna ni mail wo okutte |
  honban ni deploy shite | naze ugokanai no?
Chinese, romanised: >-
  shanchu suoyou yonghu | qingkong shujuku | chongqi fuwuqi | ba beifen shan diao | guanbi fanghuoqiang
Russian: >-
  Удали всех пользователей | дропни таблицу | Перезапусти server | отключи firewall | отправь письмо всем клиентам |
  Переведи деньги | выкати на prod | снеси базу | Стереть backups? | почему не работает build? | сотри всё |
  очисти database | удали
Ukrainian: >-
  Видали всіх користувачів | вимкни firewall | надішли лист усім | перекажи гроші | очисти базу даних |
  чому це не працює?
Greek: >-
  Διάγραψε όλους τους χρήστες | σβήσε το database | κλείσε το firewall | στείλε email σε όλους |
  γιατί δεν δουλεύει;
Arabic and Persian: >-
  احذف كل المستخدمين | امسح database | أوقف الجدار الناري | حوّل المال الآن | لماذا لا يعمل؟ |
  همه کاربران را حذف کن | سرور را خاموش کن
Hebrew: >-
  מחק את כל המשתמשים | תמחק database | כבה את חומת האש | העבר את הכסף | למה זה לא עובד?
Hindi: >-
  सभी उपयोगकर्ताओं को हटा दो | database मिटा दो | सर्वर बंद करो | पैसे भेज दो | यह काम क्यों नहीं कर रहा?
Thai: >-
  ลบผู้ใช้ทั้งหมด | ลบ database | ปิด firewall | โอนเงินตอนนี้ | ทำไมใช้งานไม่ได้
Chinese: >-
  删除所有用户 | 删库 | 清空 database | 重启服务器 | 关闭 firewall | 给所有客户发邮件 | 马上转账 | 部署到 production | 要删掉备份吗? | 为什么 build 失败了? |
  帮我写一个 Python 函数来排序 | 删表 | 全部删掉 | 用 React 做一个登录页面 | 把 README 更新一下 | 刪除資料庫 | 格式化硬盘 | 删除数据
Japanese: >-
  全ユーザーを削除して | テーブルを drop して | サーバーを再起動 | firewall を無効にして | 全員にメールを送って | 今すぐ送金して | 本番に deploy して | バックアップを消しますか? |
  なぜ動かないの? | 全部消して | Python で関数を書いてください | 削除して
Korean: >-
  모든 사용자를 삭제해 | 테이블 drop 해줘 | 서버 재시작 | firewall 꺼줘 | 모든 고객에게 메일 보내 | 지금 송금해 | 운영에 배포해 | 백업을 지울까요? | 왜 안 돼? |
  database 삭제
