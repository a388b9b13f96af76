"""The words that every plan knows: which are filler, which mean the same, and which are a risk."""

FILLER = """
a an the this that these those it its they them their there here i me my mine we us our you your he
him his she her s t d ll m re ve is are was were be been being am do does did done has have had
having can could would will shall should may might must to of in on at by for from with as into onto
about and or but if so then than also too just only now currently right still yet already please
kindly thanks thank hi hello hey ok okay sorry quick quickly question wondering wonder curious know
like love want wants wish need needs help tell say let give what whats which who whom whose when
where how whether any some one someone anyone anybody somebody exactly exact actually really again
out up down over back get got go ahead able happen possible possibly chance mind trying try figure
answer briefly use using tool tools both each all first next finally afterwards after once
interested idea asking asks asked good morning afternoon evening moment present presently via sure
appreciate appreciated grateful great nice cheers oh well um hmm yes yeah maybe perhaps simply
basically precisely anyway though kind enough bother trouble favor wondered hoping hope looking
needed wanted telling told thinking think guess suppose forgot forgotten remind notify inform alert
ping share provide bring pull grab take come comes came goes going gone went getting gets gives
given thing things something anything way real fast soon asap immediately straight away promptly
carefully correct correctly accurate proper properly actual specific particular following nowadays
lately respectively plus along through while because since upon within inside dear sir madam
assistant bot anymore either else coming far everything whoever whatever whichever doing pls plz thx
ta hiya yo howdy greetings alright btw fyi lol oops erm uh ah favour honestly literally obviously
definitely certainly probably apparently roughly approximately urgently ever quite rather very
pretty bit little gimme lemme wanna gonna gotta im ive whos wheres hows thats lets u ur ya myself
yourself ourselves ours yours theirs itself themselves off around round across meanwhile lastly
subsequently afterward secondly firstly additionally besides anyhow specifically namely happens
happened seem seems supposed keen eager handy helpful useful lovely brilliant awesome cool perfect
fine glad happy willing somewhere anywhere someplace ought require requires required cant letting
giving knowing knows taking grabbing pulling bringing gave took such rn atm r tho tbh idk ty cuz
hereby thereafter necessary relevant requested respective corresponding aforementioned assist
assistance regarding concerning amongst among ugh argh ooh aha wow yay yikes whoa hmmm phew oof haha
gosh dude mate buddy folks soo yep yup nope totally absolutely kinda sorta
"""

# The first word of a line names the meaning. A word may stand on several lines.
SYNONYMS = """
check: look see find verify confirm inspect query get fetch show report tell return ask determine
  identify state view lookup info information detail retrieve give whether consult learn discover
  research investigate check peek glance examine review locate obtain dig hunt enquire inquire
  scout suss fish rummage unearth uncover enlighten furnish extract
  ascertain clarify advise specify mention hear found
read: get fetch load open show display print cat view retrieve return content contain say inside
  recall output see look echo quote dump give provide skim peruse recite reread reopen reveal
  paste repeat relay
write: save store put set record create note jot remember memorise memorize keep add insert stash
  persist assign log dump wrote written hold overwrite update make enter stick pop place
list: ls enumerate all every which dir show
delete: remove erase wipe drop cancel destroy rm clear forget
send: email mail post message notify forward transfer pay
calculate: calculator calc compute evaluate eval arithmetic math maths mathematical expression solve
  formula calculation
key: kv memory variable label slot remember memo recall stash scratchpad cache
  store notebook notepad
edit: change replace swap patch modify substitute
value: content text data body val fact string
file: document doc path filename filepath folder directory workspace disk fs
date: today day calendar clock
search: find query wiki wikipedia encyclopedia encyclopaedia google article retrieve look lookup
page: article entry title topic entity encyclopedia wiki wikipedia web knowledge subject
room: suite accommodation bedroom rm
free: avail available availability vacant vacancy empty unoccupied open unbooked spare unreserved
  unused untaken bookable unclaimed unassigned
booked: occupied occupancy taken reserved reservation booking busy unavailable claimed full
book: reserve reservation assign register put
guest: name customer visitor person occupant who stay client occupy occupying resident lady
  gentleman lodger patron traveller traveler tenant man woman folks people couple guy
kitchen: chef cook menu restaurant catering
dish: hunger food meal dinner supper lunch breakfast eat hungry serve dine cuisine feed starving
  peckish famished bite snack
diet: dietary restriction requirement preference
order: buy purchase place request
status: progress state track poll ready stage update
wait: await upon until till til poll keep watch monitor when once soon
product: item catalogue catalog goods article sku
code: sku id identifier ref
stock: inventory availability available warehouse left remain shelf shelves
price: cost quote much charge expensive pricey fee fare
ship: dispatch despatch deliver delivery shipment shipping send sent courier
quantity: count amount qty unit many
weather: forecast temperature rain sunny hot cold warm snow windy cloudy chilly rainy umbrella
  conditions sky skies freezing climate outside
city: town place location
count: many number length long tally
reverse: backwards backward flip mirror invert
convert: conversion change turn exchange express worth equivalent
postage: shipping parcel package mail postal delivery freight stamp post
weight: gram kilogram kilo kg ounce weigh heavy mass
owner: responsible responsibility belong own charge manage
deadline: due finish complete cutoff expire expiry
budget: money funds funding spend allocate allowance
priority: prio urgent urgency important importance pressing
approver: approve approval sign authorise authorize
supplier: vendor contractor supply provider
department: team division dept
risk: risky dangerous danger safe hazard
language: tongue speak spoken
archived: archive
define: definition meaning mean dictionary
translate: translation
uppercase: upper capital capitalise capitalize caps shout
lowercase: lower
character: letter char
distance: far apart
population: inhabitants residents populous
time: clock hour
hours: open close opening closing
author: wrote written writer
phone: telephone ring call extension mobile cell tel
roll: throw toss
dice: die
random: pick choose
celsius: centigrade c
fahrenheit: f
kilometre: kilometer km
metre: meter
mile: mi
kilogram: kilo kg
pound: lb lbs
foot: feet ft
height: tall high elevation altitude
age: old
track: where whereabouts location locate arrive
sender: sent
colour: color
salary: gain receive make earn pay paid wage
tip: gratuity
timer: countdown
temperature: temp degrees hot warm cold
extension: ext
weekday: week
currency: money
dial: dialling calling prefix
timezone: zone
alarm: wake
minute: min
second: sec
ticker: share symbol
postcode: zip postal
flip: toss
todo: task
delay: late punctual status
parcel: package
"""

# Whole phrases that add nothing to a request. Each line is a regex.
COURTESIES = r"""
(?:when(?:ever)?|if|once|as soon as) you(?: ha|')?(?:ve)?(?: got| get)? (?:a|the) \w+(?=\W*(?:$|,))
(?:when(?:ever)?|if|once) you (?:have|get) (?:a |the )?(?:chance|moment|minute|sec|second|time)
(?:when(?:ever)?|if|as soon as) you(?: can| could| would| will|(?: a|')re able)(?=\W*(?:$|,))
if (?:you (?:don.t|do not|wouldn.t) mind|(?:it.s|it is) not too much trouble|(?:at all )?possible)
if (?:that|it)(?: i|')s (?:ok|okay|alright|all right)
(?:do|doing) me a (?:quick |small |big )?favou?r(?: and)?
be (?:so (?:kind|good) as to|an? (?:dear|star|pal|angel|love|hero|gem|lamb) and|kind enough to)
(?<=\w )even(?= (?:make|do|exist|have|mean|based|found|run|lead|free|cost|say|know|work|born)\w*)
(?<=\w )even(?= (?:avail|vacant|booked|stock|sell|carry|ready|called|left)\w*)
(?<=[otewn] )the (?:heck|hell)|(?<=\w )before I forget(?=\W*$)|(?<=\? )no (?:idea|clue)(?: myself)?
sorry to (?:bother|trouble|bug|disturb) you(?:,? but)?
(?:many thanks|thanks|thank you)(?: (?:so|very) much| a lot| a bunch| a million| in advance)
(?:just )?out of (?:curiosity|interest)
off the top of your head
(?:as (?:soon|quickly|fast) as (?:possible|you can))
for (?:my|our|an?) [a-z]+(?: [a-z]+)?(?= (?:I|we)(?:'d| need| want| would| have)\b)
by the way|by any chance|no (?:rush|hurry|worries)|excuse me|pardon me|first of all
for (?:my|our) (?:own )?(?:records|homework|report|essay|assignment|quiz|class|reference)(?=\W*$|,)
(?:at|right) (?:the|this) (?:very )?(?:moment|minute|point)|these days|as (?:of now|things stand)
one (?:more|last|quick) (?:thing|question)
(?:quick|small|silly|simple|random|easy|trivia) (?:one|question|check|job|task)(?= ?[-–—:,.])
(?<=[.?!] )I (?:(?:can never|never|can.t) (?:remember|recall)|(?:always|keep) forget\w*)(?=\W*$)
(?<=I )(?:can.t|cannot|don.t|do not|can never|never) (?:seem to )?(?=remember|recall|know)
(?<=I'm )not (?=sure|certain)|(?<=I am )not (?=sure|certain)|(?<=I have )no (?=idea|clue)
(?:and )?I (?:have no (?:idea|clue)|(?:don.t|do not|can.t) (?:know|see|tell|work out)) why
(?:it )?(?:doesn.t|does not) matter which(?: one)?|I don.t (?:mind|care) which(?: one)?
(?<=\w)-wise|(?<=what )(?:sort|kind|type) of|(?<= )as well|on top of that
(?:don.t|do not|without) (?:skip|miss|leave out)\w* (?:any|a single|a)(?: \w+){0,2}(?=\W*$|[:,.])
(?:but )?(?:don.t|do not|without) (?:chang|edit|touch|modify)\w* the tests?(?: files?| themselves)?
(?:and |but )?(?:don.t|do not) (?:guess|make (?:it|anything) up)|no guessing|rather than guessing
(?:in|off the top of) my head|on my behalf|for the rest of (?:this|the|our) \w+|at some point
at your (?:earliest )?convenience|much (?:appreciated|obliged)|(?:kind|best) regards
(?:don.t|do not) forget to|(?:be|make) sure to|(?<= )at the mo
i\.e\.|that is to say|in other words|one (?:by one|at a time|after (?:the other|another))
or not(?=\W*$)
(?<=\w )please(?= (?:the|an?|my|one|that|this|until|all|\d+)\b)
please(?= you )|(?<=, )please,(?= that )
according to (?:the|our|your) (?:\w+ )?(?:table|database|records|encyclopa?edia|system|data)
"""

# How a request begins, if not as a question. Whatever begins like STATEMENT only sets the scene.
STATEMENT = """
i we my our he she they it this these those there the a an his her their someone somebody everyone
one another some that just sorry apologies thanks thank hi hello hey good great for because since so
as cheers im several most
"""
# A statement with one of these asks for something after all.
WISHES = "need needs want wants like wish require should must please wondering wonder curious"

# These change a request wherever they stand, so a remark that holds one is never passed over.
DAYS = "tomorrow yesterday monday tuesday wednesday thursday friday saturday sunday weekend"
PREMISES = """
unless except only if instead otherwise cancel cancelled canceled delete remove undo wrong pretend
suppose imagine joking kidding allergic allergy binary hex hexadecimal octal rounded
"""
RISKS = f"{DAYS} {PREMISES} not no never don doesn isn aren won shouldn mustn without"

# The day that a remark names matters only to a request about one of these.
TIMELY = "room free book weather order ship dish date time hours key alarm flight train bus"

# A comma or an "and" before one of these begins a new request.
VERBS = """
read write save store remember put keep get fetch recall retrieve show print display open add
multiply divide subtract double halve square calculate compute book reserve list tell check confirm
verify wait let look delete remove send email cancel what is give report record stash jot memorise
memorize find work make stick pop drop knock triple cube deduct reread create
"""

# Orders that the toy has no plan for. Like a risk, one of these is never passed over.
COMMANDS = """
translate summarise summarize rewrite rephrase paraphrase convert round sort rank reverse encrypt
decrypt compress zip upload download email mail forward print publish share tweet deploy commit push
merge revert install rename move copy append prepend shred erase wipe clear empty kick evict upgrade
refund charge bill pay call phone wake clean draw plot sing compose describe explain justify prove
estimate predict analyse analyze proofread format skip ignore disable
"""

# A number of one of these is no number of another on its line.
UNITS = """
second minute hour day week month year
metre kilometre mile foot inch
"""

# A slip of the keys in one of these is put right.
OFTEN_MISSPELT = """
available availability vacant occupied reserve reservation kitchen dinner vegetarian remember
calculate multiply multiplied divide divided subtract percent company founded founder established
employees population inhabitants headquarters manufacturer manufactures located whether weather
please ledger failing contents deliver deadline supplier purchase retrieve temperature
"""
