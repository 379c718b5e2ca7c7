"""English."""

from anno.rules.languages._words import ClassListWords, Language, Reading, Writing


def _ordinal(number: int) -> str:
    is_teen = number // 10 == 1
    suffix = "th" if is_teen else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


_MONTHS = "January February March April May June July August September October November December"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_PARTS = {"early": "early {}", "mid": "mid-{}", "late": "late {}"}

LANGUAGE = Language(
    name="English",
    writing=Writing(
        months=_MONTHS.split(),
        bce="BCE",
        ce="CE",
        thousands=",",
        point=".",
        around="around {}",
        decade="{}s",
        century="{} century",
        parts_of_century=_PARTS,
        parts_of_decade=_PARTS,
        ago=("{} year ago", "{} years ago"),
        millions_ago=("{} million years ago", "{} million years ago"),
        billions_ago=("{} billion years ago", "{} billion years ago"),
        ordinal=_ordinal,
    ),
    reading=Reading(
        bce=r"b\.? ?c(?:\.? ?e)?|before (?:christ|(?:the )?common era)",
        ce=r"a\.? ?d|c\.?e|anno domini|after christ|common era",
        century=r"century|centuries|cent|(?<=\d(?:st|nd|rd|th) )c",
        millennium="millenn?ium",
        around="around|about|circa|approx(?:imately)?|roughly|ca?",
        early="early|beginning|start",
        mid="mid|middle",
        late="late|end",
        half="half",
        season="spring|summer|autumn|fall|winter|easter|christmas",
        filler=r"the|of|in|on|from|night|year(?= \d)|(?:mon|tues|wednes|thurs|fri|satur|sun)day,?"
        r"|(?:mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\.?,?(?= \w)",
        rewrites=[
            (r"\bc(1?\d|2[01])(?:(?:st|nd|rd|th)\b|$)", r"\1th century"),
            (r"^(?:(?:r|b|d|fl)\. ?(?=\d|ca?\.? ?\d)|(?:reigned|ruled|born|died) |[*†] ?)", ""),
            (r" \(?[on]\.? ?s\.?\)?$", ""),  # Old Style, or New.
        ],
        footnote="citation needed|edit|note|nb|when\\?",
        ordinals=[*_ORDINALS.split(), "twenty[- ]first"],
        ordinal_suffix="st|nd|rd|th",
        day_suffix="st|nd|rd|th",
        decade="'?{}'?s",
        to="to|until|till|through",
        between="between",
        and_="and",
        or_="or",
        before="before|by|until|pre",
        after="after|since|post",
        present="present|today|now",
        years_ago="years? ago",
        thousand="thousand",
        million="million",
        billion="billion",
        last_word="0'?s|ago",
        source_label="sources?|references?|see also|adapted from|credits?",
        page="slide|page|p",
        list_title="dates|timeline|chronology|events",
        opening="here (?:is|are|s)|sure|certainly|of course",
        sure_start=r"(?:in|on|c\.) |\d+ ?BC",
        century_stem="centur",
        articles="a|the|this|that",
    ),
    card_headings={
        "title": "title|headline|event|name|label|card|what|invention|term",
        "date": "date|year|start|start date|start year|from|begin|when",
        "year": "year",
        "end": "end|end date|end year|to|until",
        "series": "series|set|deck",
        "category": "category|theme|group|topic",
        "level": "level|difficulty",
        "description": "description|text|details|explanation|note|comment|summary",
        "subject": "subject",
        "confirmed_by": "confirmed by|source",
        "era": "era|bc ad|ad bc|bce ce|ce bce",
        "month": "month",
        "day": "day",
        "end_month": "end month",
        "end_day": "end day",
        "to_the_day": "to the day",
        "tags": "tags",
        "picture": "picture|image|photo|illustration|media",
        "alt": "alt|alt text|media caption",
        "credit": "credit|picture credit|media credit",
        "number": "number|no|n|#",
        "id": "id",
        "series_number": "series number",
    },
    card_template=[
        ["Series", "Title", "Date", "Category", "Level", "Description"],
        ["Example", "Julius Caesar is killed", "44 BCE", "politics", 1, "Only the title and the date are needed."],
        ["Example", "Gutenberg prints the Bible", "around 1454", "technology", 2],
        ["Example", "The Bastille is stormed", "14 July 1789", "politics", 1],
        ["Example", "The First World War", "1914-1918", "politics", 1],
    ],
    levels=("easy", "medium", "hard"),
    yes="yes|y|true",
    no="no|n|false",
    class_list=ClassListWords(
        pupil="student|pupil|learner",
        of="of",
        first_name="first ?name|given ?name|fore ?name",
        first_name_otherwise="first|preferred name",
        last_name="last ?name|sur ?name|family ?name",
        last_name_otherwise="last|long ?name",
        second_last_name="second (?:last ?|sur)name",
        name="name",
        both_names="(?:last|sur) ?(?:name )?(?:first|fore) ?name",
        id="(?:{pupil}|school|sis user|sis|admission|candidate) ?(?:id|number|no|nr)|id number|upn|adno",
        id_otherwise="id|user ?id|identifier|sourced ?id|extern ?key",
        other_columns="class|group|form|e ?mail|gender|no|#",
        title="class|list|year|roster|register|course|group|table|team|section|period",
        groups="girls|boys|absent|present|others",
        footer="total|count|points possible",
        email="e ?mail(?: address)?",
        username="user ?name|login",
        role="roles?|(?:user|enrollment) ?type|type",
        adults="(?:(?:non ?)?editing ?|class |form )?teacher|tutor|instructor|staff|faculty|ta|aide|admin(?:istrator)?"
        "|manager|guardian|parent|relative|proctor|observer|designer|mrs?|ms",
        honorifics="mrs?|ms|miss|dr",
        figures="(?:(?:class|group|overall) )?(?:average|mean|median|total|count)"
        "|(?:max(?:imum)? )?points(?: possible)?|(?:due )?date|max(?:imum)?|min(?:imum)?|weight|range|out of",
    ),
)
