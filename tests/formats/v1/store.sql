BEGIN TRANSACTION;
CREATE TABLE documents (
    collection TEXT, id TEXT, version TEXT, expires_at REAL, rank TEXT, tags TEXT, body TEXT,
    PRIMARY KEY (collection, id));
INSERT INTO "documents" VALUES('steps','d7afd5a3aac0440b4f17c79a7192e950:1','71ebf6218e6a8c8e',1.79849133843804097178e+09,'','["Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7", "0a318882f2a48e70909831238d432fe1"]','{"v":1,"turn":{"id":"d7afd5a3aac0440b4f17c79a7192e950","chat":"Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7","user":"Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7","at":1798232138.065,"received_at":1798232138.438041,"messages":["179823213805455700"]},"step":{"id":"1","agent":"memory","request":"我吃素","args":{"command":"remember"},"label":"/remember 我吃素"},"owner":"a0a9aca905fdc18a","attempts":[1798232138.802743],"cold":true,"outcome":{"type":"answer","text":"好，記住了：我吃素"},"finished_at":1798232138.8133907}');
INSERT INTO "documents" VALUES('facts','Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7','291a3834015ab943',NULL,'','[]','{"v":1,"facts":[{"text":"我吃素","at":1798232138.065,"messages":["179823213805455700"],"source":"d7afd5a3aac0440b4f17c79a7192e950:1"}]}');
INSERT INTO "documents" VALUES('sessions','Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7','0a7b43c0d91bd678',1.79823754104060220711e+09,'001798233941041','["Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7"]','{"v":1,"idle_at":1798233941.0406022,"entries":[{"turn":"d7afd5a3aac0440b4f17c79a7192e950","user":"Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7","at":1798232138.065,"received_at":1798232138.438041,"messages":["179823213805455700"],"agent":"memory","done":true},{"turn":"17a89e639fd65e1518f13e8b259f5281","user":"Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7","at":1798232139.849,"received_at":1798232139.8517945,"messages":["179823213805455702"],"said":"把兩盒蛋加到購物清單","agent":"notes","done":true,"answer":"好"}],"seen":["d7afd5a3aac0440b4f17c79a7192e950","17a89e639fd65e1518f13e8b259f5281"],"heard":[{"turn":"17a89e639fd65e1518f13e8b259f5281","at":1798232139.849,"messages":["179823213805455702"],"text":"把兩盒蛋加到購物清單"}]}');
INSERT INTO "documents" VALUES('turns','d7afd5a3aac0440b4f17c79a7192e950','b66d53d5022e5f64',1.79849133843804097178e+09,'001798232138438','["Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7", "0a318882f2a48e70909831238d432fe1", "09db1c8c42d85084f55a6bb3ca0121ae"]','{"v":1,"turn":{"id":"d7afd5a3aac0440b4f17c79a7192e950","chat":"Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7","user":"Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7","at":1798232138.065,"received_at":1798232138.438041,"reply_token":"ed9fbffa18b14068979a17a542499cd4","messages":["179823213805455700"]},"plan":[{"id":"1","agent":"memory","request":"我吃素","args":{"command":"remember"},"label":"/remember 我吃素"}],"dispatched":["1"],"sends":[{"messages":[{"type":"text","text":"好，記住了：我吃素"}],"state":"replied","composed_at":1798232138.8494494,"parts":["1"],"attempts":1,"settled_at":1798232139.842644,"sent_ids":["179823213805455701"]}]}');
INSERT INTO "documents" VALUES('steps','17a89e639fd65e1518f13e8b259f5281:1','be100e3fc5a174c2',1.79849133985179448127e+09,'','["Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7", "3a93c2120a209fa6600c3bee77680b03"]','{"v":1,"turn":{"id":"17a89e639fd65e1518f13e8b259f5281","chat":"Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7","user":"Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7","at":1798232139.849,"received_at":1798232139.8517945,"text":"把兩盒蛋加到購物清單","typed":true,"messages":["179823213805455702"],"follows":"d7afd5a3aac0440b4f17c79a7192e950"},"step":{"id":"1","agent":"notes","request":"把兩盒蛋加到購物清單","label":"把兩盒蛋加到購物清單","may_answer":true},"owner":"96e03ff2283b3b8d","attempts":[1798232140.2085576],"cold":true,"outcome":{"type":"answer","text":"好","markdown":true,"notes":["📝 購物清單\n1. 蛋 2 盒 $130\n合計 $130"]},"finished_at":1798232141.033508,"usage":[{"model":"gemini-3.8-flash","input_tokens":312,"output_tokens":65,"seconds":0.064},{"model":"gemini-3.8-flash","input_tokens":312,"output_tokens":15,"seconds":0.01}]}');
INSERT INTO "documents" VALUES('usage','Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7:2026-12-26','e03074a657179153',1.79840493985179448134e+09,'','[]','{"v":1,"expires_at":1798404939.8517945,"count":1,"turns":["17a89e639fd65e15"]}');
INSERT INTO "documents" VALUES('lists','Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7','e55676b47f917733',NULL,'','[]','{"v":1,"lists":{"購物清單":[{"name":"蛋","quantity":2.0,"unit":"盒","price":65.0}]},"applied":["17a89e639fd65e1518f13e8b259f5281:1"]}');
INSERT INTO "documents" VALUES('turns','17a89e639fd65e1518f13e8b259f5281','ffff933e7fcd21df',1.79849133985179448127e+09,'001798232139852','["Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7", "3a93c2120a209fa6600c3bee77680b03", "09d215c5108782453fbb854b7fb2237c"]','{"v":1,"turn":{"id":"17a89e639fd65e1518f13e8b259f5281","chat":"Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7","user":"Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7","at":1798232139.849,"received_at":1798232139.8517945,"reply_token":"13c96d3419f044a883d5e47bf086390f","text":"把兩盒蛋加到購物清單","typed":true,"messages":["179823213805455702"],"follows":"d7afd5a3aac0440b4f17c79a7192e950"},"plan":[{"id":"1","agent":"notes","request":"把兩盒蛋加到購物清單","label":"把兩盒蛋加到購物清單","may_answer":true}],"dispatched":["1"],"sends":[{"messages":[{"type":"text","text":"好\n\n📝 購物清單\n1. 蛋 2 盒 $130\n合計 $130"}],"state":"replied","composed_at":1798232141.040934,"parts":["1"],"attempts":1,"settled_at":1798232141.045611,"sent_ids":["179823213805455703"]}],"usage":[{"model":"gemini-3.8-flash","input_tokens":312,"output_tokens":65,"seconds":0.064},{"model":"gemini-3.8-flash","input_tokens":312,"output_tokens":15,"seconds":0.01}]}');
INSERT INTO "documents" VALUES('bookmark_index','Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7:5','93392718b5dda643',NULL,'','[]','{"v":1,"texts":{"001798228512500a25a320c866ada0fb2b3ed6fa939a205":"芒果\n愛文芒果六月盛產。\nhttps://example.com/mango"}}');
INSERT INTO "documents" VALUES('bookmarks','a25a320c866ada0fb2b3ed6fa939a205','23772753245ab4c9',NULL,'Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7/001798228512500a25a320c866ada0fb2b3ed6fa939a205','[]','{"v":1,"chat":"Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7","url":"https://example.com/mango","at":1798228512.5,"title":"芒果","summary":"愛文芒果六月盛產。"}');
CREATE TABLE tags (
    collection TEXT, id TEXT, tag TEXT, PRIMARY KEY (collection, id, tag)) WITHOUT ROWID;
INSERT INTO "tags" VALUES('sessions','Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7','Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7');
INSERT INTO "tags" VALUES('steps','d7afd5a3aac0440b4f17c79a7192e950:1','0a318882f2a48e70909831238d432fe1');
INSERT INTO "tags" VALUES('steps','17a89e639fd65e1518f13e8b259f5281:1','3a93c2120a209fa6600c3bee77680b03');
INSERT INTO "tags" VALUES('steps','17a89e639fd65e1518f13e8b259f5281:1','Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7');
INSERT INTO "tags" VALUES('steps','d7afd5a3aac0440b4f17c79a7192e950:1','Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7');
INSERT INTO "tags" VALUES('turns','17a89e639fd65e1518f13e8b259f5281','09d215c5108782453fbb854b7fb2237c');
INSERT INTO "tags" VALUES('turns','d7afd5a3aac0440b4f17c79a7192e950','09db1c8c42d85084f55a6bb3ca0121ae');
INSERT INTO "tags" VALUES('turns','d7afd5a3aac0440b4f17c79a7192e950','0a318882f2a48e70909831238d432fe1');
INSERT INTO "tags" VALUES('turns','17a89e639fd65e1518f13e8b259f5281','3a93c2120a209fa6600c3bee77680b03');
INSERT INTO "tags" VALUES('turns','17a89e639fd65e1518f13e8b259f5281','Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7');
INSERT INTO "tags" VALUES('turns','d7afd5a3aac0440b4f17c79a7192e950','Uaf2bdbe1aa9b6ec1e2ade1d694f41fc7');
CREATE INDEX by_rank ON documents (collection, rank) WHERE rank != '';
CREATE INDEX by_expiry ON documents (expires_at);
CREATE INDEX by_tag ON tags (collection, tag);
CREATE TRIGGER tag AFTER INSERT ON documents BEGIN
    INSERT INTO tags SELECT DISTINCT new.collection, new.id, value FROM json_each(new.tags);
END;
CREATE TRIGGER retag AFTER UPDATE ON documents WHEN old.tags != new.tags BEGIN
    DELETE FROM tags WHERE collection = old.collection AND id = old.id;
    INSERT INTO tags SELECT DISTINCT new.collection, new.id, value FROM json_each(new.tags);
END;
CREATE TRIGGER untag AFTER DELETE ON documents BEGIN
    DELETE FROM tags WHERE collection = old.collection AND id = old.id;
END;
COMMIT;
