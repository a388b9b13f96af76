"""The words that each plan can account for. It declines a request that holds any other.

A word that names a line of synonyms brings the whole line with it.
"""

from reactkit.toy.english.general import DAYS

ARITHMETIC = """
many quotient digit decimal perform operation carry invoice calculate check much work result value
equal make total number sum crunch together end problem homework run outcome amount left remain
altogether overall final solution equation simplify resolve punch plug type yield produce leave land
math sanity numeric numerical figure everything lot handle whole worked working combined
"""

DESK = """
accommodation whereabouts checked checkin occupant register registered reception haven hasn isn aren
room check free booked book guest list hotel number tonight today night under no not make case
otherwise arrive arriving new called mr mrs ms miss dr left desk front live sleep lodging status
state remain many stand system record hand unit sort arrange organise use grabs spoken situation
deal story offer let rent sit lie belong hold held allocate allocated door identity put nobody empty
pick choose choice lowest secure place block set enter add log sign walk lobby somewhere matter
behalf provided assuming long turn bed anywhere whatever rundown overview option current house got
friend colleague client mo mister madam pop stick stay snag nab bag lock pencil slot accommodate
settle install create fix line spot double sell find happen
"""

# "Book a room for Friday" names no guest.
OCCASIONS = f"""{DAYS}
christmas easter january february march july september october november december urgent
two three four five six
"""

DINING = f"""{DESK}
kitchen dish diet order offer suit suitable fit prepare recommend suggest something option match
them work appropriate special base provide feed according given meet vegan vegetarian gluten
standard ring rang phone whip rustle cater accommodate manage compatible follow respect account
mind bearing considering suggestion recommendation safe safely allowed fancy friendly plan veggie
main course plate rang phoned call regular service keeping line available light consider eater
"""

WAITING = """
many completion update fulfil deliver arrive process pending hear block pause sleep order status
wait check kitchen dish number finish stop prepared complete cooked eye happening repeatedly
regularly hang hold stay continue follow tabs chase ticket no loop recheck turn show say said reach
report become stand around stick sit tight minute second instant holler shout serve served times
often necessary long take news word latest situation current babysit periodically refresh top not
don isn control through pester bug nag change mark hit move plate collect pickup room service away
back
"""

DATES = "date check read current month year full todays"

# What a clause may call the result of the one before it.
RESULT = "result answer total value number name sum product figure outcome amount year town price"

READING = """
double saved properly successfully according read check file text value list line called named word
written together same time parallel three two whole full entire stored hold worked exist name
current verbatim sit live lie lying kept available rundown overview inventory project got turn order
pair couple single aloud loud new landed ended make stuck went resulting stuff note store
remember recall forget earlier leave
"""

WRITING = """
write file text value called named new line word phrase sentence containing saying read single fresh
start replace message stamp datestamp drop type copy fill scribble pen title whole entire exact
reminder note string brand blank small short plain name there go stuff chuck shove leave
"""

FACTS = """
contact speak talk meet credit regard consider recognise appoint hire brain own flagship signature
primary principal key famous best ago long whereabouts visit begin identity full official base
region area count amount tally level strength whole entire manufacturer named name dub goods place
spot sat set rest stretch wind cut watch check search page firm company business organisation
organization corporation outfit person people man woman town city year date called many number size
total large big product current through lie sit stand live work day top originally according two
brand today fact history exist enterprise venture individual guy figure site village settlement bank
flow run pass cross past beside near nearby next track trace job role position post hold serve act
title main local itself list record say pin gadget device item thing known door trivia quiz original
operate operation reference source follow chain start overall have has true yes y n
"""

COMPARING = """
ancient same share compare elder eldest earlier earliest older oldest later latest newer younger
recently recent more most larger bigger greater higher fewer smaller less lower before between
longer around versus vs comparison pair common different differ longest largest biggest smallest
newest youngest fewest highest lowest ahead prior predate sooner senior further term going win
"""

ORDERS = """
ensure order ship price stock product code check quantity arrange unit sell pay charge put make
piece copy hand level low short current single apiece per total many crown run set cost supplier
system restock reorder procure acquire source requisition raise submit sort organise handle process
post mail courier way door road moving straight customer office more another extra new batch lot
number enough carry sitting store supply worth list retail rate tag them go mark today
"""

# The words around a key, which are never part of it.
AROUND_A_KEY = """
ask recall recollect retrieve fetch read look check find show dig remember remembered memory
memorised memorized store stored save saved keep kept note noted jot jotted stash stashed put set
record recorded file filed write wrote written said mention mentioned earlier before previously last
time ago value key label slot under hold holds contain entry called named see print display kv
"""

# What people store a value under.
KEY_NOUNS = """
name username user nickname surname login password passcode pin code id number email address phone
city town hometown country home location destination language locale timezone zone currency unit
colour color theme mode font size style format level status state priority type kind category role
title topic subject course project team group department company employer job boss manager
supervisor teacher tutor owner author contact partner friend guest customer client leader founder
maker pet animal food drink fruit snack dish meal diet allergy hobby sport game song band film movie
book car editor browser shell os branch version host server port url path folder timeout retries
limit threshold volume speed count total sum result answer score price cost budget balance rate
amount quantity age height weight year month day date time birthday deadline room floor seat desk
locker gate flight ticket greeting message motto note reminder goal plan task word secret token
favourite favorite preference choice setting option season shape flavour flavor plant mood
fav lang pref var
"""

RECALLED = """
read check recall value result key memory stored saved stuck worked make sure double prove test
properly kept there went right landed took
"""

LEDGER = """
addition cumulative totalled totalling add sum total tally ledger page list amount crown whole
entire read check grand much calculate work together altogether overall sheet entry figure number
value book account accounts combined combine tot count complete full final last start finish end
beginning cover money balance come single individual running keep walk flip leaf step turn time
worth record recorded line big accumulate aggregate make reach result bottom written contain hold
run front many
"""

FAILING_TESTS = """
amend apply correction unhappy introduce mistake defect regression implementation logic fix repair
mend make failing fail failure break broken build red green pass test pytest suite bug code project
repo repository folder change edit list check run work until debug sort resolve solve why cause
problem error patch wrong unit directory dir package module source track hunt whole entire every
turn keep succeed clean clear rid issue culprit fault faulty buggy rerun ci happy necessary live
under squash diagnose address deal care state function underlying several few couple bunch remaining
ones stop codebase app program workspace file summary summarise explain
"""

ONE_STEP = """
city check read today current word text string phrase sentence number result value call run spell
work make many much record system file list version form equal total down set aside attached
assigned listed person name level amount expect look latest tonight long no local reach code status
official main usual
"""

# A clause made only of these words asks for nothing beyond the answer.
ASIDE = """
check read calculate search result total number value say work reply short brief concise explain
outcome make double went worked stuck name amount figure grand final end
"""

TABLES = """
people staff money catalogue collection inventory library query select fetch item line stock total
lookup check read many much count number row record entry table database db sql list listed value
different distinct altogether overall exist hold contain current store shop carry sell kind type
left hand unit piece copy figure run go stand work live belong old pay single column field say
system called named recorded registered stored track keep big long according
"""

# Words in a tool's name that a request need not repeat.
EMPTY_IN_A_NAME = "check read tool mcp current live active open calculate number id util my"

# A record of one of these kinds is not an ordinary record.
QUALIFIERS = "draft archived"
