"""Personal, possessive and reflexive pronouns, which say more of a narrator than of an author."""

from ..core.checks import check_choice

_PRONOUNS = {
    "en": """i me my mine myself we us our ours ourself ourselves thou thee thy thine thyself you ye your yours
        yourself yourselves he him his himself she her hers herself it its itself they them their theirs themselves""",
    "fr": """je j me m moi tu te t toi il elle lui se soi nous vous ils elles eux leur leurs mon ma mes ton ta tes son
        sa ses notre nos votre vos mien mienne miens miennes tien tienne tiens tiennes sien sienne siens siennes
        nôtre nôtres vôtre vôtres""",
    "de": """ich mich mir du dich dir er ihn ihm sie es wir uns ihr euch ihnen sich mein meine meinem meinen meiner
        meines dein deine deinem deinen deiner deines sein seine seinem seinen seiner seines ihre ihrem ihren ihrer
        ihres unser unsere unserem unseren unserer unseres unsre unsrem unsren unsrer unsres unserm unsern euer eure
        eurem euren eurer eures""",
    "nl": """ik mij me mijn jij je jou jouw u uw gij ge hij hem zijn zij ze haar wij we ons onze jullie hen hun zich
        mezelf jezelf zichzelf""",
    "es": """yo me mí conmigo tú te ti contigo vos usted ustedes él ella ello le les se consigo nosotros nosotras nos
        vosotros vosotras os ellos ellas mi mis tu tus su sus mío mía míos mías tuyo tuya tuyos tuyas suyo suya suyos
        suyas nuestro nuestra nuestros nuestras vuestro vuestra vuestros vuestras""",
    "it": """io me mi tu te ti egli ella esso essa lui lei sé si noi ci voi vi essi esse loro mio mia miei mie tuo tua
        tuoi tue suo sua suoi sue nostro nostra nostri nostre vostro vostra vostri vostre""",
    "la": """ego mei mihi me mecum tu tui tibi te tecum nos nostri nostrum nobis nobiscum vos vestri vestrum vobis
        vobiscum sui sibi se sese secum meus mea meum meo meam meae meos meas meis meorum mearum tuus tua tuum tuo
        tuam tuae tuos tuas tuis tuorum tuarum suus sua suum suo suam suae suos suas suis suorum suarum noster nostra
        nostro nostram nostrae nostros nostras nostris nostrorum nostrarum vester vestra vestro vestram vestrae
        vestros vestras vestris vestrorum vestrarum""",
}


def pronouns(language: str) -> list[str]:
    """List a language's personal, possessive and reflexive pronouns, to pass to `sl.select` as `stop_words`.

    Without them, a novel in the first person is not set apart from one in the third. A form that is more
    often an article, such as French "le" or Dutch "het", is not listed.

    Parameters
    ----------
    language : {"en", "fr", "de", "nl", "es", "it", "la"}
        English, French, German, Dutch, Spanish, Italian or Latin.

    Returns
    -------
    list of str
        In lower case. Latin has each form with v and with u.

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
    return words + [word.replace("v", "u") for word in words if "v" in word and language == "la"]
