"""Who among the candidates wrote a text, if any, and how sure is that?"""
