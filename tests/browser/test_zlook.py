from tests.browser.test_palette import Sketch, add, picture
import time
S='/tmp/i7/scratch-palette/'
def test_look(studio):
    studio.open_app(); sk=Sketch(studio).open(); t=time.time(); sk.capture(); print('capture',time.time()-t)
    print([(b['anchor']['tag'],b['anchor'].get('cssClass'),b['anchor']['file'],b['anchor']['line'],b['rect']) for b in sk.stored().values()])
    sk.button('Add').click(); sk.button('Add Button').wait_for(); time.sleep(1); studio.page.screenshot(path=S+'a.png'); sk.button('Close the palette').click()
    for i,n in enumerate(['Table','Text field','Divider','Checkbox','Three columns','Heading']):
        add(sk,n); sk.drag(sk.selected,-400+(i%2)*600,-350+i*110)
    add(sk,'Sidebar'); time.sleep(.5)
    print([(b['component']['tag'],b.get('captureError'),b['rect']) for b in sk.stored().values() if 'component' in b])
    studio.page.screenshot(path=S+'b.png')
