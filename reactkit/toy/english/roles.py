"""The jobs that the built-in plans give to tools, and the words that people describe them in."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Role:
    """A tool may play a role if it has a word from `about` and one from `does`, and fits `takes`.

    A word that is enough by itself stands in both.
    """

    purpose: str  # as a plan's `Use` gives it
    takes: str  # names in ARGUMENTS; a `?` marks one that the tool need not have
    about: str
    does: str
    against: str = ""
    changes: bool = False
    gives: str = ""  # a regex. A result that lacks it came from the wrong tool
    loose: bool = False  # may "lamps" mean the "desk lamp" that an error lists?


# How a tool's name or description may begin.
DESTROYING = """
delete remove erase wipe drop cancel destroy rm del clear forget purge unset discard void refund
evict truncate
"""
CHANGING = f"""{DESTROYING}
write save set put store create add send book reserve place ship buy purchase dispatch despatch
edit replace patch overwrite append update insert remember memorise memorize stash jot assign
submit deliver move rename pay modify swap substitute persist
"""
# These change the world too, but only in tools that no plan knows: "Run the tests" only looks.
ACTING = """
start begin schedule switch turn adjust play toggle activate enable disable lock unlock dim stop
pause mute boost raise increase decrease notify subscribe invite
"""
MAY_CHANGE = "order record note keep file log hold make register enter hand mark post change"
LOOKING = """
get read list check find search lookup look fetch show status view recall load return give report
retrieve see display print count describe inspect peek query scan browse open track say tell ask
what which who whether how when where is
"""

# For each argument: the words that a parameter for it may be named with.
ARGUMENTS = {
    "expression": "expression expr formula sum math maths calculation equation problem arithmetic",
    "key": "key name label slot tag variable var handle heading topic title id field subject alias",
    "value": "value val content text data body fact info information note detail payload what memo",
    "title": "title topic entity subject article page query name heading headword entry thing q",
    "keyword": "keyword term word phrase needle pattern substring fragment kw snippet clue string",
    "room": "room number no num nr door suite unit id",
    "guest": "guest name person customer visitor who client occupant traveller lodger patron party",
    "diet": "diet dietary restriction requirement preference need regime style type kind eater",
    "dish": "dish meal food item plate course choice what",
    "order": "order ticket number no num id ref reference docket nr",
    "path": "path file filename filepath fname name doc document location folder directory dir",
    "text": "text content body data string value word message line payload material",
    "old": "old before find search original existing current from needle wrong bad snippet match",
    "new": "new after replace replacement with to substitute updated fixed right good corrected",
    "name": "name product item description query title article goods what thing label",
    "code": "code sku id ref reference identifier product item article part catalogue number no",
    "quantity": "quantity qty count amount unit many n number num piece copies",
    "number": "number page sheet no num index n folio leaf nr",
}
NUMERIC = ("room", "order", "quantity", "number")

GET = """
get read fetch retrieve return give show look lookup load open view display print see find check
tell report say pull bring peek inspect query ask access obtain what output examine consult
"""
PUT = """
write save store put set record create keep add insert persist overwrite update make jot log enter
place commit dump stash replace
"""
MEMORY = """
key kv memory memo label slot variable scratchpad notebook notepad cache stash remember remembered
memorise memorize recall tag fact note value jot jotter pad vault locker mem heading pref preference
setting board brain journal diary pinned
"""
FILE = "file document doc path filename filepath fname disk fs workspace txt source script module"
ROOM = "room suite accommodation bedroom hotel chamber lodging door"
FREE = """
free available availability vacant vacancy empty unoccupied open unbooked spare unreserved unused
untaken bookable let openings
"""
FOOD = """
kitchen chef cook menu restaurant dish food meal dinner supper lunch breakfast eat cuisine catering
plate dining tray
"""
GOODS = """
product item catalogue catalog goods article sku merchandise ware part stock supplier warehouse
inventory unit code sell shop
"""
STOCK = """
stock inventory availability available warehouse left remain shelf shelves many quantity count hand
level supply unit
"""
PRICE = "price cost quote much charge rate tariff crowns fee expensive"
SHIP = """
ship dispatch despatch deliver delivery shipment send courier post mail freight carrier fulfil
fulfill forward
"""
ARITHMETIC = """
calculator calculate calculation calc arithmetic math maths mathematical expression formula equation
expr arith cruncher evaluator solver
"""
WIKI = "wiki wikipedia encyclopedia encyclopaedia article"
SOURCE = "project source code repo repository module program script python codebase"
TESTS = "test pytest unittest suite testsuite ci spec failure failing"
LEDGER = "ledger account accounting bookkeeping cashbook daybook folio sheet page leaf"

# What to tell the user, where a role's purpose would mean little.
PLAINLY = {
    "read a key": "recall a stored value",
    "write a key": "store a value",
    "search": "search an encyclopedia",
    "lookup": "look up a word in a page",
}

ROLES = (
    Role(
        "calculate",
        "expression",
        f"{ARITHMETIC} compute evaluate eval solve sum crunch numeric",
        f"{ARITHMETIC} compute evaluate eval solve crunch work result answer do",
        against="sql shipping postage python",
        gives=r"\d",
    ),
    Role(
        "read a key",
        "key",
        f"{MEMORY} store saved kept earlier previously",
        f"{GET} recall recollect remind back earlier previously stored saved kept",
        against="file path page sentence",
        loose=True,
    ),
    Role(
        "write a key",
        "key value",
        f"{MEMORY} later store under",
        f"{PUT} remember memorise memorize note assign hold file tuck pin bind associate later",
        against="file path disk document",
        changes=True,
    ),
    Role(
        "search",
        "title",
        f"{WIKI} search google page entry title topic entity subject web knowledge reference "
        "almanac gazetteer library headword kb research background company firm person town",
        f"{GET} {WIKI} search google research opening first intro introduction summary lead "
        "start beginning",
        against="next keyword ctrl within currently already ledger file tool sku catalog "
        "catalogue item shop weather",
    ),
    Role(
        "lookup",
        "keyword",
        f"{WIKI} lookup keyword sentence page entry ctrl grep line passage mention",
        "lookup keyword next within ctrl grep scan skim deeper search find current currently "
        "already contain mention "
        "match occurrence term phrase word further more inside last",
        against="first opening title intro introduction summary file ledger count define",
        gives=r"Result|No more|\.\s*$",
    ),
    Role(
        "check a room",
        "room",
        f"{ROOM} occupancy occupant booking reservation guest",
        f"{GET} {FREE} status state who occupancy occupant occupied booking booked reservation "
        "guest stay info information detail whether taken",
        against="price cost rate clean temperature order ticket",
        gives=r"(?i)room|free|vacant|available|booked|occupied|taken|guest|true|false",
    ),
    Role(
        "list free rooms",
        "",
        f"{ROOM} vacancy vacant unoccupied",
        f"{FREE} nobody left",
        gives=r"\d|\b(?:[Nn]o|[Nn]one|[Ee]very|[Aa]ll)\b|^\W*$",
    ),
    Role(
        "book a room",
        "room guest",
        f"{ROOM} reservation booking guest",
        "book reserve reservation booking assign register put hold allocate checkin give claim "
        "lodge take secure allot sign occupy rent name guest",
        against="dish meal food message",
        changes=True,
    ),
    Role(
        "ask the kitchen",
        "diet",
        f"{FOOD} diet dietary",
        f"{GET} diet dietary menu kitchen chef vegan vegetarian suggest recommend tonight suit",
        against="status progress ticket recipe calories",
        gives=r"(?i)dish|menu|vegan|vegetarian|gluten|standard|serv|tonight",
    ),
    Role(
        "order a dish",
        "room dish",
        f"{FOOD} service",
        "order send request deliver bring place serve service put ring submit have ticket feed "
        "cook "
        "room guest",
        changes=True,
    ),
    Role(
        "check the status of an order",
        "order",
        f"{FOOD} order ticket docket status progress",
        "status progress state track tracker poll ready stage update far along going doing check "
        "chase follow stand finished situation",
        against="parcel flight invoice owner ledger",
        gives=r"(?i)order|ready|cook|queue|prepar|deliver|done|pending|progress",
    ),
    Role(
        "get the date",
        "",
        "date today day calendar clock",
        f"{GET} date today day calendar clock current now",
        against="menu dish weather room hours joke quote",
        gives=r"\d",
    ),
    Role(
        "read a file",
        "path",
        f"{FILE} cat code",
        f"{GET} cat content contain inside text slurp",
        against="size test pytest many count exist list",
    ),
    Role(
        "write a file",
        "path text",
        FILE,
        f"{PUT} rewrite fill export scribble output emit",
        against="append",
        changes=True,
    ),
    Role(
        "list files",
        "",
        f"{FILE} folder directory dir ls tree project repo repository",
        f"{GET} list ls dir enumerate name every all tree browse index inventory content",
        against="test pytest run",
        gives=r"\w\.\w|(?i:empty|no files)",
    ),
    Role(
        "edit a file",
        "path old new",
        f"{FILE} edit patch fix replace code snippet text",
        "edit change replace swap patch modify substitute tweak correct sed fix amend alter "
        "rewrite update exchange",
        changes=True,
    ),
    Role(
        "run tests",
        "path?",
        TESTS,
        f"{TESTS} run execute launch check failure",
        against="read",
        gives=r"(?i)passed|failed|error",
    ),
    Role(
        "find a product",
        "name",
        GOODS,
        "search find lookup look code sku id identifier identify resolve reference catalogue "
        "catalog name translate match number",
        against="price cost many left ship",
        gives=r"[A-Z]-?\d",
        loose=True,
    ),
    Role(
        "check the stock",
        "code",
        GOODS,
        STOCK,
        against="price cost ticker symbol share",
        gives=r"(?i)stock|left|available|units|^\d+$",
    ),
    Role(
        "get a price",
        "code",
        f"{GOODS} price cost quote",
        PRICE,
        "postage shipping ticker symbol share company",
        gives=r"(?i)cost|price|crown|[$€£]|^[\d.]+$",
    ),
    Role(
        "order a product",
        "code quantity",
        f"{GOODS} quantity qty purchase buy order",
        "order buy checkout purchase place request procure requisition reorder submit raise "
        "acquire",
        against=f"{FOOD} room",
        changes=True,
    ),
    Role(
        "ship an order",
        "code",
        f"{GOODS} order ship dispatch despatch courier purchase bought",
        SHIP,
        against="email message cost price status track",
        changes=True,
    ),
    Role(
        "read a page of the ledger",
        "number",
        LEDGER,
        f"{GET} ledger page sheet folio turn amount",
        against="web browser",
        gives=r"\d of \d",
    ),
)
