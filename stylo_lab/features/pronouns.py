"""Personal, possessive and reflexive pronouns, which say more of a narrator than of an author."""

from ..core.checks import check_choice

# A form that is also a common verb, article or noun is left out. The comments name those.
_PRONOUNS = {
    # Not mine.
    "en": """i me my myself we us our ours ourself ourselves thou thee thy thine thyself you ye your yours
        yourself yourselves he him his himself she her hers herself it its itself they them their theirs
        themselves oneself""",
    # Not le, la, les, l; son, ton; tiens, tienne, tiennes.
    "fr": """je j me m moi tu te t toi il elle on lui se s soi nous vous ils elles eux leur leurs mon ma mes ta
        tes sa ses notre nos votre vos mien mienne miens miennes tien sien sienne siens siennes nôtre nôtres
        vôtre vôtres""",
    # Not sein, meinen.
    "de": """ich mich mir du dich dir er ihn ihm sie es wir uns ihr euch ihnen sich mein meine meinem meiner
        meines meins dein deine deinem deinen deiner deines deins seine seinem seinen seiner seines seins ihre
        ihrem ihren ihrer ihres unser unsere unserem unseren unserer unseres unsre unsrem unsren unsrer unsres
        unserm unsern unsers euer eure eurem euren eurer eures euere euerem eueren euerer eueres euerm euern""",
    # Not het, zijn, haar.
    "nl": """ik mij me mijn mijne jij je jou jouw jouwe u uw uwe gij ge hij hem zijne zij ze hare wij we ons onze
        jullie hen hun hunne zich mezelf mijzelf jezelf jouzelf uzelf zichzelf hemzelf haarzelf onszelf henzelf
        hunzelf""",
    # Not la, las, los; consigo; sí, which is mostly "yes".
    "es": """yo me mí conmigo tú te ti contigo vos usted ustedes él ella ello lo le les se nosotros nosotras nos
        vosotros vosotras os ellos ellas mi mis tu tus su sus mío mía míos mías tuyo tuya tuyos tuyas suyo suya
        suyos suyas nuestro nuestra nuestros nuestras vuestro vuestra vuestros vuestras""",
    # Not lo, la, le, gli, l.
    "it": """io me mi meco tu te ti teco egli ella esso essa lui lei sé sè si seco noi ci ce voi vi ve essi esse
        loro li ne glielo gliela glieli gliele gliene mio mia miei mie tuo tua tuoi tue suo sua suoi sue nostro
        nostra nostri nostre vostro vostra vostri vostre""",
    # Is, ille and ipse serve for the third person. Not eo.
    "la": """ego mei mihi mi me mecum tu tui tibi te tecum nos nostri nostrum nobis nobiscum vos vestri vestrum
        vobis vobiscum sui sibi se sese secum is ea id eius ei eum eam ii eae eorum earum eis iis eos eas
        ille illa illud illius illi illum illam illo illae illorum illarum illis illos illas
        ipse ipsa ipsum ipsius ipsi ipsam ipso ipsae ipsorum ipsarum ipsis ipsos ipsas
        meus mea meum meo meam meae meos meas meis meorum mearum tuus tua tuum tuo tuam tuae tuos tuas tuis
        tuorum tuarum suus sua suum suo suam suae suos suas suis suorum suarum noster nostra nostro nostram
        nostrae nostros nostras nostris nostrorum nostrarum vester vestra vestro vestram vestrae vestros vestras
        vestris vestrorum vestrarum""",
}


def pronouns(language: str) -> list[str]:
    """List a language's personal, possessive and reflexive pronouns, to pass to `sl.select` as `stop_words`.

    Without them, a novel in the first person is not set apart from one in the third. A form that is also a
    common verb, article or noun, such as Dutch "zijn" or French "le" and "son", is not listed.

    Parameters
    ----------
    language : {"en", "fr", "de", "nl", "es", "it", "la"}
        English, French, German, Dutch, Spanish, Italian or Latin.

    Returns
    -------
    list of str
        In lower case. Latin has each form with v and with u, and both "eius" and "ejus".

    References
    ----------
    Hoover (2004), Testing Burrows's Delta, proposed leaving them out.

    Examples
    --------
    >>> counts = sl.select(sl.load_counts("refcor-en"), stop_words=sl.pronouns("en"))
    >>> "She" in counts.features
    False
    """
    words = _PRONOUNS[check_choice("language", language, _PRONOUNS)].split()
    if language == "la":
        words += [word.replace("v", "u") for word in words if "v" in word]
        words.append("ejus")
    return words
