"""The messages that the shop sends."""

import smtplib
from email.message import EmailMessage


def receipt(order):
    message = EmailMessage()
    message["To"] = order.address
    message["Subject"] = f"Your order {order.number}"
    message.set_content("\n".join(item.name for item in order.items))
    return message


def send(message):
    with smtplib.SMTP("localhost") as server:
        server.send_message(message)
