"""French."""

from anno.rules.languages._words import ROMAN, ClassListWords, Language, Reading, Writing


def _ordinal(number: int) -> str:
    return "Ier" if number == 1 else f"{ROMAN.get(number, number)}e"


def _ordinal_as_read(number: int) -> str:
    in_roman = f"{ROMAN[number].lower()}(?:e|er|eme|(?= siecle))"
    in_words = {1: "premier|premiere", 2: "second|seconde|deuxieme", 3: "troisieme"}
    return f"{in_words[number]}|{in_roman}" if number in in_words else in_roman


_MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"

LANGUAGE = Language(
    name="Français",
    writing=Writing(
        months=_MONTHS.split(),
        bce="av. J.-C.",
        ce="apr. J.-C.",
        thousands="\N{NO-BREAK SPACE}",
        point=",",
        around="vers {}",
        decade="années {}",
        century="{} siècle",
        parts_of_century={"early": "début du {}", "mid": "milieu du {}", "late": "fin du {}"},
        parts_of_decade={"early": "début des {}", "mid": "milieu des {}", "late": "fin des {}"},
        ago=("il y a {} an", "il y a {} ans"),
        millions_ago=("il y a {} million d’années", "il y a {} millions d’années"),
        billions_ago=("il y a {} milliard d’années", "il y a {} milliards d’années"),
        ordinal=_ordinal,
        day=lambda day: "1er" if day == 1 else str(day),
        is_singular=lambda millions: millions < 2,
    ),
    reading=Reading(
        bce=r"av(?:ant|\.)? ?(?:j\.?-? ?c|jesus[- ]christ|notre ere|n\.? ?e)|aec",
        ce=r"apr?(?:es|\.)? ?(?:j\.?-? ?c|jesus[- ]christ)|de notre ere",
        century=r"siecles?|(?<=\de )s|(?<=\dth )s",
        millennium="millenaire",
        around="vers|v|env(?:iron)?|autour de",
        early="debut",
        mid="milieu",
        late="fin",
        half="moitie",
        season="printemps|ete|automne|hiver|paques|noel",
        filler=r"l'an|an(?= \d{3})|(?:dans )?(?:la )?nuit|les?|en|du|des?"
        r"|(?:lun|mar|mercre|jeu|vendre|same)di,?|dimanche,?",
        ordinals=[_ordinal_as_read(number) for number in ROMAN],
        ordinal_suffix="er?",
        day_suffix="er",
        decade="annees {}",
        rewrites=[
            (r"^(\d{3}) apr\.(?! ?j)", r"\1 apres"),  # It is not April, and without "J.-C." it is no date.
            (r"(?<=\d)(?:eme|ere?|re|°)(?= (?:s\b|siecle|moitie|millenaire))", "e"),
            (r"\b([ivx]+) ?°", r"\1e"),
            (r"\b([ivx]+(?:e|eme|er))(?= av|$)", r"\1 siecle"),
            (r"\bannees (\d{3}0 ?(?:-|a|et) ?)(?=\d{3}0$)", r"annees \1annees "),
        ],
        footnote=r"réf\. nécessaire|modifier(?: \| modifier le code)?",
        to="a|au",
        between="entre",
        and_="et",
        or_="ou",
        before="avant",
        after="apres|depuis",
        ago_first="il y a",
        years="d'annees|ans?",
        million="millions?",
        billion="milliards?",
        last_word="annees|ans",
        source_label="sources?|references?|voir aussi|d apres",
        page="diapositive|diapo|page",
        list_title="dates|frise|chronologie|reperes",
        opening="voici|bien sur",
        sure_start=r"(?:en|le|vers) |\d+ ?av",
        century_stem="siècle",
        century_number=r"\b[IVX]+(?:e|er|ème)\b",
        articles="un|le|ce|du|au|des|les",
    ),
    card_headings={
        "title": "titre|evenement|nom|intitule|carte|quoi|fait|invention|terme",
        "date": "date|annee|debut|date de debut|quand|an|datation",
        "year": "annee|an",
        "end": "fin|date de fin|annee de fin",
        "series": "serie",
        "category": "categorie|theme|groupe|domaine",
        "level": "niveau|difficulte",
        "description": "description|texte|details|explication|note|commentaire|remarque|resume",
        "subject": "sujet",
        "confirmed_by": "confirme par|source",
        "era": "ere",
        "month": "mois",
        "day": "jour",
        "to_the_day": "au jour pres",
        "tags": "tags|mots cles",
        "alt": "alt|texte alternatif",
        "number": "numero",
    },
    card_template=[
        ["Série", "Titre", "Date", "Catégorie", "Niveau", "Description"],
        ["Exemple", "Assassinat de Jules César", "44 av. J.-C.", "politique", 1, "Le titre et la date suffisent."],
        ["Exemple", "Gutenberg imprime la Bible", "vers 1454", "technique", 2],
        ["Exemple", "Prise de la Bastille", "14 juillet 1789", "politique", 1],
        ["Exemple", "Première Guerre mondiale", "1914-1918", "politique", 1],
    ],
    levels=("facile", "moyen", "difficile"),
    yes="oui|vrai",
    no="non|faux",
    class_list=ClassListWords(
        pupil="eleve|etudiante?",
        of="de l|d",
        first_name="prenom",
        last_name="nom de famille",
        name="nom|nom complet",
        both_names="nom (?:et )?prenom|prenom (?:et )?nom",
        id="(?:id|numero|n|no|identifiant) (?:d |de l )?{pupil}|numero d identification|ine|matricule",
        id_otherwise="identifiant",
        other_columns="classe|groupe|courriel|sexe|n",
        title="classe|liste|cours|groupe|equipe",
        groups="filles|garcons|absente?s|presente?s",
        footer="effectif",
        email="(?:adresse )?(?:de )?(?:courriel|e ?mail|mail|mel)|adresse electronique",
        username="nom d utilisateur",
        role="profil|fonction|statut",
        adults="prof(?:esseure?)?(?: principale?)?|enseignante?|personnel|responsable|mme",
        honorifics="mme",
        figures="moyenne(?: de (?:la )?classe| du groupe| generale)?|bareme|coef(?:ficient)?|note (?:max|min)\\w*",
    ),
)
