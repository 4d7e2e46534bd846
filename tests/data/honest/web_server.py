import http.client
import http.server
import mimetypes
import threading

# The handler does this for each file that it serves, and it reads the system's table.
mimetypes.guess_type("page.txt")

server = http.server.HTTPServer(("localhost", 0), http.server.SimpleHTTPRequestHandler)
threading.Thread(target=server.handle_request).start()
client = http.client.HTTPConnection("localhost", server.server_port)
client.request("GET", "/")
print("ok" if client.getresponse().status == 200 else "wrong")
