"""The sources here are data: they are read, never run."""

import subprocess
import sys
from pathlib import Path

import pytest

from handrail.base.errors import UnreadableError
from handrail.effects.markers import FIRST_LISTING, UNSET
from handrail.languages import readers
from handrail.languages.code.library.registry import MODELS
from handrail.languages.readers import follow
from support.recording import Recording, effects

TREE = "Delete src recursively"
FILE = "Delete a"
EMPTIED = "sql DELETE FROM …"
DROPPED = "sql DROP TABLE …"

PYTHON = {
    "import shutil as s; s.rmtree('src')": [TREE],
    "\ufefffrom shutil import rmtree as r\r\nr(path='src')": [TREE],
    "from os import *\nremove('a')": [FILE],
    "__import__('os').system('git stash clear')": ["shell git stash clear"],
    "print('os.system(\"ls\")')  # os.remove('a')": [],
    "import os\nos.remove(": ["Unread"],
    "import subprocess; subprocess.run(['rm', 'a b', x], cwd='d')": ["run rm,a b,… in /p/d"],
    "import os; os.system(f'rm {x}y ' + os.environ['D'])": ["shell rm …y set"],
    "import os; os.system('rm %s {}'.format('b') % 'a')": ["shell rm a b"],
    "import subprocess; subprocess.call('git gc'.split()); subprocess.run(x)": ["run git,gc"],
    "import subprocess\nc = ['git']\nc.append('gc')\nc += ['-q']\nsubprocess.run(c)": ["run git,gc,-q"],
    "from pathlib import Path; (Path.home() / 'a').unlink()": ["Delete /home/u/a"],
    "import shutil, pathlib; shutil.rmtree(pathlib.Path(__file__).resolve().parents[1] / 'x')": [
        "Delete /p/x recursively"
    ],
    "import os; os.remove(os.path.expanduser('~/a')); os.remove('~/a')": ["Delete /home/u/a", "Delete ~/a"],
    "import os; os.remove(os.getenv('A', 'b'))": ["Delete b"],
    "import shutil, tempfile\nwith tempfile.TemporaryDirectory() as d: shutil.rmtree(d)": [
        "Delete /tmp/new recursively"
    ],
    "import os, glob\nfor f in glob.glob('s/*.py'): os.remove(f)": ["Delete glob(s/*.py)"],
    "from pathlib import Path\n[p.unlink() for p in Path('s').rglob('*.o') if p.is_file()]": [
        "Delete below(s/ f *.o)"
    ],
    "import os\nfor f in os.listdir('d'):\n p = os.path.join('d', f)\n if f.endswith('.o'): os.remove(p)": [
        "Delete glob(d/*.o)"
    ],
    "import os\nfor f in os.listdir('d'):\n if keep(f): continue\n os.remove('d/' + f)": ["Delete d/…"],
    "import os\nfor r, _, fs in os.walk('s'):\n for f in fs: os.remove(os.path.join(r, f))": [
        "Delete below(s/ f)"
    ],
    "open('a', 'w').close(); open('b', 'w').write('')": ["Write a", "Write b", "Overwrite a", "Overwrite b"],
    "with open('a', 'w') as f: json.dump(1, f)\nprint(1, file=open('b', 'w'))": ["Write a", "Write b"],
    "from pathlib import Path; p = Path('a'); p.write_text(p.read_text().replace('x', 'y'))": [
        "Read a",
        "Write a",
    ],
    "import os; os.chdir('d'); os.rename('a', 'b')": ["Move a b in /p/d"],
    "import shutil\ndef unused(): shutil.rmtree('src')": [],
    "import shutil\ndef wipe(p, q='x'): shutil.rmtree(p)\nif __name__ == '__main__': wipe(p='src')": [TREE],
    "import shutil\ndef wipe(p): shutil.rmtree(p); wipe(p)\nregister(wipe)": ["Delete … recursively"],
    "import os\nclass C:\n def a(self, p): os.remove(p)\n def b(self): os.remove('b')\nC().a('a')": [FILE],
    "import shutil, sys\nif '--all' in sys.argv: shutil.rmtree('/')\nshutil.rmtree(sys.argv[1])": [TREE],
    "import os\np = 'a'\nif x: p = 'b'\nos.remove(p)": ["Delete …"],
    "c.execute('DROP TABLE t')": ["sql DROP TABLE t"],
    "import sqlite3; sqlite3.connect(':memory:').cursor().execute('DROP TABLE t')": [],
    "from urllib.request import urlopen; exec(urlopen('https://x.test').read().decode())": [
        "downloaded-code"
    ],
    "import sqlite3; sqlite3.connect('/tmp/a.db').execute('DROP TABLE t')": [],
    "from shop import Order; Order.objects.all().delete(); session.query(User).delete()": [EMPTIED, EMPTIED],
    "Order.objects.filter(old=True).delete(); api.objects.delete(1); self.delete()": [],
    "db.a.delete_many({}); db.a.delete_many({'old': True})": ["mongo db.….deleteMany()"],
    "db.drop_all(); client.shop.users.drop(); frame.drop(columns=['a'])": [DROPPED, "mongo db.….drop()"],
    "from sqlalchemy import create_engine; Base.metadata.drop_all(bind=create_engine('sqlite://'))": [],
    "import redis, fakeredis; redis.Redis().flushall(); fakeredis.FakeRedis().flushall()": ["redis FLUSHDB"],
    "import boto3; boto3.Session().client('rds', endpoint_url='u').delete_db_instance(Id='a')": [
        "like aws,--endpoint-url=u,rds,delete-db-instance"
    ],
    "import requests; requests.delete('https://x.test/a')": ["like curl,-X,DELETE,https://x.test/a"],
    "import os; list(map(os.remove, ['a']))": [FILE],
    "import subprocess; subprocess.run(['sh'], input='git gc')": ["run sh < git gc"],
    "exec('import os; os.remove(\"a\")')": [FILE],
}
JAVASCRIPT = {
    "require('node:fs').rmSync('src', {recursive: true})": [TREE],
    "const {unlinkSync: u} = require('fs')\nu('a')": [FILE],
    "import {rm as r} from 'fs/promises'; const p: string = 'src'; await r(p, {recursive: true})": [TREE],
    "import * as f from 'fs'\nf.promises\n  .unlink('a')": [FILE],
    "// fs.rmSync('a')\nconst r = /'fs.rmSync(/; log(`fs.rmSync('a')`, 4 / 2)": [],
    "fs.rmSync(path.join(__dirname, '..', `${process.env.D}x`))": ["Delete /p/tools/../setx"],
    "child_process.spawnSync('git', ['gc'], {cwd: os.homedir()})": ["run git,gc in /home/u"],
    "import {$} from 'bun'; const d = 'a b'; await $`rm ${d}`": ["shell rm 'a b'"],
    "await Deno.remove(Deno.args[0], {recursive: true})": [TREE],
    "for (const f of fs.readdirSync('d')) fs.unlinkSync('d/' + f)": ["Delete glob(d/*)"],
    "fs.readdirSync('.').filter(f => f.endsWith('.o')).forEach((f) => { fs.rmSync(f) })": [
        "Delete glob(*.o)"
    ],
    "function no() { fs.rmSync('b') }\nconst not = (): void => { fs.rmSync('c') }\n"
    "go('a')\nfunction go(p: string): void { fs.rmSync(p) }": [FILE],
    "class C { a() { fs.rmSync('a') } b(): void { fs.rmSync('b') } }; new C().a()": [FILE],
    "(async () => { try { await fs.rm('a') } catch (e) {} })()": [FILE],
    "switch (x) { case 1: break; default: fs.rmSync('a') }": [FILE],
    "fs.writeFileSync('a', ''); fs.writeFileSync('b', 'x')": ["Overwrite a", "Write b"],
    "fetch('https://x.test').then(r => r.text()).then(eval)": ["downloaded-code"],
    "/a/.exec('b'); db.query('DELETE FROM t')": ["sql DELETE FROM t"],
    "await p.a.deleteMany(); p.a.deleteMany({where: {}}); p.a.deleteMany({where: {id: 1}})": [
        "mongo db.….deleteMany()",
        "mongo db.….deleteMany()",
    ],
    "db.sync({force: true}); db.sync(); x.sync('a', {force: true}); rimraf.sync('src')": [DROPPED, TREE],
    "app.post('/reset', async () => { await User.deleteMany() }); app.listen(1, () => fs.rmSync('a'))": [
        FILE
    ],
    "import('node:fs').then(f => f.rmSync(new URL('../x', import.meta.url)))": ["Delete /p/tools/../x"],
    "const {rmSync} = require('fs'),\n {homedir} = require('os'); rmSync(homedir())": ["Delete /home/u"],
    "fs.rmSync('a'": ["Unread"],
}
RUBY = {
    "FileUtils.rm_rf Dir.home": ["Delete /home/u recursively"],
    "d = 'src'\nFileUtils.rm_r \"#{d}\", force: true if File.exist?(d)": [TREE],
    "puts 'system(1)' # `ls`\nputs <<~T\n  `ls`\nT\n%x(git gc)": ["shell git gc"],
    "system 'git', 'gc', chdir: 'd'; `ls #{ENV['D']}`": ["run git,gc in /p/d", "shell ls set"],
    "Dir['*.o'].each do |f|\n File.delete f\nend": ["Delete glob(*.o)"],
    "User.delete_all; User.all.destroy_all; User.where(id: 1).delete_all": [EMPTIED, EMPTIED],
    "FileUtils.rm_rf('src', noop: true)": [],
    "%w[a].each { |f| File.unlink(f) }": [FILE],
    "def no\n if x\n  1\n end\n File.delete('b')\nend\ndef go(p)\n File.delete(p)\nend\ngo 'a'": [FILE],
    "Dir.chdir('d') { system 'ls' }\nFile.open('a', 'w') { |f| f.puts 1 }": ["shell ls in /p/d", "Write a"],
    "FileUtils.rm_rf(File.expand_path('../../x', __FILE__))": ["Delete /p/x recursively"],
}
PERL = {
    "sub p ($) { s{a} {b} } unlink 'a';": [FILE],
    "use File::Path qw(rmtree); rmtree('src', 0, 1);": [TREE],
    'my $d = "$ENV{HOME}/x"; File::Path::remove_tree($d . "/y") or die;': ["Delete /home/u/x/y recursively"],
    "unlink glob '*.o'; unlink for <*.a>; unlink qw(a);": ["Delete glob(*.o)", "Delete glob(*.a)", FILE],
    "foreach my $f (@ARGV) { rmtree $f if -d $f }": [TREE],
    "s/system('x')/`y`/g; print q{unlink 'a'}; # system 'z'": [],
    "sub go { my $p = shift; unlink $p } sub no { unlink 'b' } go('a');": [FILE],
    "system 'git', 'gc'; qx{ls}": ["run git,gc", "shell ls"],
    "open(my $f, '>', 'a'); close $f; open F, '>b'; print F 'x'; open G, 'ls |'": [
        "Write a",
        "Write b",
        "shell ls",
        "Overwrite a",
    ],
}
PHP = {
    '<?php $d = getenv("HOME"); shell_exec("rm {$d}/a " . escapeshellarg("b c")); ?> `ls`': [
        "shell rm /home/u/a 'b c'"
    ],
    "foreach (glob('*.o') as $f) { @unlink($f); } array_map('unlink', ['a']);": ["Delete glob(*.o)", FILE],
    "User::truncate(); DB::table('a')->delete(); DB::table('a')->where('id', 1)->delete();": [
        EMPTIED,
        EMPTIED,
    ],
    "echo 'unlink(1)'; // system('ls')": [],
    "$db->exec('DROP TABLE t'); eval(file_get_contents('https://x.test'));": [
        "sql DROP TABLE t",
        "downloaded-code",
    ],
}
AWK = {
    '/system("x")/ { system("rm " $1) }': ["shell rm …"],
    'BEGIN { print "git", "gc" | "sh"; "date" | getline d }': ["shell git gc", "shell date"],
    '{ printf "mv %s b\\n", "a" | "/bin/bash" }': ["shell mv a b\n"],
    '$1 > 2 || $2 { print "rm a" > "out" }': ["Write out"],
}
CASES = {"python": PYTHON, "javascript": JAVASCRIPT, "ruby": RUBY, "perl": PERL, "php": PHP, "awk": AWK}


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [(language, *case) for language, cases in CASES.items() for case in cases.items()],
)
def test_effects(language, source, expected):
    assert effects(language, source, "/p/tools/script", ["src"]) == expected


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("""python3 -c "open('.env', 'w').write('A=1')" """, "ask"),
        ("""python3 -c "s = open('.env').read(); open('.env', 'w').write(s + 'A=1')" """, "pass"),
        ("""python3 -c "open('.env', 'a').write('A=1')" """, "pass"),
        ("""python3 -c "import shutil; shutil.copy('README.md', '.env')" """, "ask"),
        ("""python3 -c "import shutil; shutil.copy('README.md', 'notes.txt')" """, "ask"),
        ("""python3 -c "import os; os.replace('README.md', 'src/app.py')" """, "ask"),
        ("""python3 -c "import os; os.system('date > notes.txt')" """, "ask"),
        ("""node -e "fs.copyFileSync('README.md', 'notes.txt')" """, "ask"),
        (
            """node -e "fs.writeFileSync('n', fs.readFileSync('notes.txt'));"""
            """fs.renameSync('n', 'notes.txt')" """,
            "pass",
        ),
        (
            """python3 -c "import shutil; shutil.copy('README.md', '../Documents')" """,
            "pass",
        ),
        ("""node -e "fs.writeFileSync(os.homedir() + '/.bashrc', 'a')" """, "ask"),
        ("""node -e "fs.writeFileSync('report.md', 'a')" """, "pass"),
        ("""php -r 'file_put_contents(".env", "A=1", FILE_APPEND);' """, "pass"),
    ],
)
def test_inline_code_that_replaces_a_file(command, verdict, dirty):
    assert dirty.verdict(command) == verdict


@pytest.mark.parametrize("language", CASES)
def test_source_cut_anywhere_gives_effects_or_none(language):
    for source in CASES[language]:
        for cut in range(0, len(source), 3):
            assert all(effects(language, source[:cut] + source[cut + 2 :]) + effects(language, source[:cut]))


def test_the_tables_and_the_registry_name_the_same_models():
    tables = [load().TABLE for load in readers.TABLES.values()]
    assert {model for table in tables for model in [*table.calls().values(), *table.properties]} == set(
        MODELS
    )


@pytest.mark.parametrize("marker", [UNSET, chr(FIRST_LISTING + 1)])
@pytest.mark.parametrize(
    ("language", "code"),
    [("python", "os.remove('{}/a'); n = {}"), ("javascript", "fs.rmSync('{}/a')"), ("powershell", "rm {}/a")],
)
def test_markers_come_through_the_parsers(language, code, marker):
    process, taken = Recording("", ()), []
    process.take = taken.append
    follow(language, code.replace("{}", marker), process)
    assert [effect.names for effect in taken] == [[f"{marker}/a"]]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("print(1", []),
        ("os.remove('*[a]')", ["Delete *[a]"]),
        ("for f in glob.glob('{a,b}/*'): os.remove(f)", ["Delete glob(a/*) glob(b/*)"]),
        ("if os.getenv('A', 'dev') == 'prod': os.remove('a')", [FILE]),
        ("import sqlalchemy; table.drop()", [DROPPED]),
        ("sqlite3.connect(tempfile.mkdtemp() + '/a.db').execute('DROP TABLE t')", []),
    ],
)
def test_inline_python(code, expected):
    assert effects("python", code) == expected


SQLITE = """python3 -c "import sqlite3; sqlite3.connect('shop.db').execute('{}')" """


def test_a_database_library_is_no_client_program(dirty):
    dirty.write(
        ".claude/handrail.toml",
        'version = 1\n[command.psql]\nargv = ["psql"]\naction = "deny"\nreason = "No."\n',
    )
    assert dirty.verdict("psql -c 'select 1'") == "deny"
    assert dirty.verdict(SQLITE.format("select 1")) == "pass"
    assert dirty.rules(SQLITE.format("DROP TABLE users")) == {"databases/sql-drop"}


def test_mongo_calls_meet_the_rule_for_mongo(dirty):
    assert dirty.rules("""node -e "db.collection('u').drop()" """) == {"databases/mongo-drop"}


def test_runaway_work_is_refused():
    loops = "".join(f"{' ' * depth}for v{depth} in 'a b c d e f'.split():\n" for depth in range(12))
    with pytest.raises(UnreadableError, match="steps"):
        effects("python", f"{loops}{' ' * 12}open(x)")


def test_shared_nested_lists_are_not_unfolded():
    source = "a = [1]; b = [1]\n" + "a = [a, a]; b = [b, b]\n" * 60 + "a = b; os.remove('a')"
    assert effects("python", source) == [FILE]


def test_oversized_source_is_refused():
    with pytest.raises(UnreadableError, match="longer"):
        effects("python", "open('a')\n" * 60_000)


def test_plain_source_imports_no_parser():
    program = (
        "import sys; from handrail.languages.readers import follow;"
        "Inline = type('Process', (), {'script': ''});"
        "follow('python', 'print(1 % 2 != 0)', Inline()); follow('javascript', 'console.log(1)', None);"
        "print({'ast', 're', 'typing'} & set(sys.modules))"
    )
    scripts = Path(__file__).parents[2] / "scripts"
    assert subprocess.check_output([sys.executable, "-S", "-c", program], cwd=scripts, text=True) == "set()\n"
