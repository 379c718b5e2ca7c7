"""Anno: chronology card games for the classroom."""

from anno import moved

moved.install()
