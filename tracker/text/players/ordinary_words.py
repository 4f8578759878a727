"""List the words that may be part of a secret name but give nothing away by themselves, in `plain` spelling."""

ARTICLES = frozenset(["a", "an", "the"])
# What follows one of these in a name only describes its bearer.
_PREPOSITIONS = "at by for from in of on to with без в во для до за из к на над о об от по под при про с со у через"
PREPOSITIONS = frozenset(_PREPOSITIONS.split())
# In lower case these are never a name, even if someone is called Will or Том.
_SMALL = """
    all and as be but can de der he her him his i is it la le may me no not one or she so that them they this two us van
    von we who will you
    а бы вам вас вот вы да де его ее ей ему же и или им их как кто ли меня мне мы нам нас не нет но он она они оно та
    так там те тем то той том тому тот ту ты фон что это я
"""
SMALL = frozenset(_SMALL.split()) | ARTICLES | PREPOSITIONS
# Everyday words and titles. Russian adjectives are not listed, since the dictionary knows them.
_COMMON = """
    acid air ancient armed armored armoured bad big black blind blood blue bone bright broken brown cave chief city cold
    combat dark dead death deep desert earth east elder elite evil fast fat field fire first flame flying forest frost
    gas gate ghost giant glass gold golden good grand gray great green grey head heavy hidden high holy house huge ice
    iron junior large last left light little living lone long lost low mad main masked night north old pale plague
    poison quick red right rock royal sand sea second security senior shadow short silent silver small smoke snow south
    steel stone storm street strange swamp tall thin third tiny war water west white wild wind wood wounded young
    agent boy brother captain child colonel commander doctor father figure girl guard king lady leader lord man master
    men miss mister mother mrs officer people person prince professor queen sergeant sir sister soldier thing unit woman
    агент брат глава господин госпожа девочка девушка дед доктор дядя женщина капитан командир король королева лейтенант
    леди лорд майор мальчик мастер мать мужчина объект отец офицер парень полковник профессор сержант сестра солдат
    старик существо тетя фигура человек
"""
COMMON = frozenset(_COMMON.split()) | SMALL
